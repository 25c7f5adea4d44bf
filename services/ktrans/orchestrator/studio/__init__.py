"""What the review studio needs beyond the public API: accounts for people, and the review of a script."""
