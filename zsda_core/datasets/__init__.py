"""Data sets: the container, the built-in sets, downloads, and the way in for a user's own."""
