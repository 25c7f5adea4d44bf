"""Random slides that Chromium draws layer by layer: the truth for the segmenter and the paragraph joiner."""
