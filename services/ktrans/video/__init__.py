"""Reads, encodes and joins video."""
