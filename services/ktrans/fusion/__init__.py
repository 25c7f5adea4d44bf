"""Erases the source text, fuses the new ink into patches, and renders them into the video."""
