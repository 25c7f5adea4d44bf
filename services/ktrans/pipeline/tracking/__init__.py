"""Turns keyframes into tracks, and times them to the frame."""
