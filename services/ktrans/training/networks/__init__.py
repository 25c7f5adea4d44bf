"""The networks, as torch modules. Images are NCHW floats from 0 to 1."""
