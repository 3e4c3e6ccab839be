"""What the Subspace, CAPLS and Unseen classes pages share."""
