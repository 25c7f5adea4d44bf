"""Runs jobs so that they outlive any process: the same pipeline, with each finished step kept."""
