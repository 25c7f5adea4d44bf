"""Makes the image networks: synthesises their data, trains, evaluates and exports them. Needs torch."""
