"""The job server's gRPC services."""
