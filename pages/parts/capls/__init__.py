"""The parts of the CAPLS page."""
