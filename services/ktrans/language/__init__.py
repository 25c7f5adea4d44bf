"""Languages and their writing systems."""
