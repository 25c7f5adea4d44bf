"""Reads how a block looks, lays out a slide, and draws each translation."""
