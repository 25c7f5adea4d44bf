"""What each command of `ktrans` does. `cli.py` only declares them, so that `--help` loads none of this."""
