"""Runs image networks, without the caller knowing where."""
