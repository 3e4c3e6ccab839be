"""Images in folders, or named by list files."""
