"""Figures for a paper: drawn by Matplotlib, so that SVG and PDF need no browser."""
