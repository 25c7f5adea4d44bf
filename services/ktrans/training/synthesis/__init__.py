"""Seeded pictures of writing whose every property is known. Needs no torch."""
