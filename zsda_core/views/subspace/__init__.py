"""The Subspace page, and what the CAPLS and Unseen classes pages share with it."""
