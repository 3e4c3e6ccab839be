"""The app: one script per page."""
