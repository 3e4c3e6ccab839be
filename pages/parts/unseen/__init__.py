"""The parts of the Unseen classes page."""
