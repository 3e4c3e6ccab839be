"""The parts of the Domain vectors page."""
