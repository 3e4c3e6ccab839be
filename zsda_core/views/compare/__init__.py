"""The Compare page: advice, chosen methods side by side, and the stored results."""
