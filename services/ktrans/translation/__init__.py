"""Translates blocks: from the memory first, then with a model."""
