"""One training task for each network: its samples, its losses and its optimisers."""
