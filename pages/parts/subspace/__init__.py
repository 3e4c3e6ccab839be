"""The parts of the Subspace, CAPLS and Unseen classes pages, which lessons use too."""
