"""The REST API, by subject."""
