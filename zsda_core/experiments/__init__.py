"""Fitting a method on one split of a data set, scoring it, and exporting the results."""
