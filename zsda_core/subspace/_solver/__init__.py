"""Everything that only makes Eq. 5 fast. The method itself is in ``subspace/paper.py``."""
