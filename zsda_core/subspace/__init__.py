"""SLPP and CAPLS: a joint subspace, refined by confident pseudo-labels."""
