"""Data sets from tables: cells, then the header, then the columns' roles, then features."""
