"""Generated from `proto/ktrans/v1` by `make protos`."""
