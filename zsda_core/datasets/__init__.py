"""Data sets: the container, the built-in sets, readers and downloads."""
