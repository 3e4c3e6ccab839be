"""The static site: the app's lessons and main views, computed once and written as files."""
