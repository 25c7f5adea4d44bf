"""Reads lines of text and groups them into blocks."""
