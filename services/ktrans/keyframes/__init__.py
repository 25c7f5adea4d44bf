"""Finds the frames at which text changes, and follows text through fades and moves."""
