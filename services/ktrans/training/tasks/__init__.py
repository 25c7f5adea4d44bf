"""One lesson a network: its samples, its losses and its optimisers."""
