"""Raw rows from tables: cells, then the header, then the columns' roles."""
