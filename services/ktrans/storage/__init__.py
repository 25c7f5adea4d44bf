"""Blobs, and files on disk."""
