"""Lessons: Markdown files whose screens each show a view, and quote its facts."""
