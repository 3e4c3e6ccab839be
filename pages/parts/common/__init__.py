"""The parts that every page shows: controls, charts, downloads and the choice of data."""
