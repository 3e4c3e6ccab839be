"""Arrays in .npz and .mat files."""
