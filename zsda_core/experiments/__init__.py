"""Protocols, metrics and the papers' tables."""
