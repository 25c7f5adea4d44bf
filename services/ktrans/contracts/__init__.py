"""What each stage takes and gives. Every dataclass here has a message of the same name in `proto/ktrans/v1`."""
