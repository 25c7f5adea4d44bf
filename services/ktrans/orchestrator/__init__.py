"""Runs a job across the five stages."""
