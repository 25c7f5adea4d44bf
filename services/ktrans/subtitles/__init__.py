"""Subtitle files and streams, translated with the slides' memory and glossary."""
