"""Run at the start of every Python process that a test starts: servers, kernels and workers."""

import atexit
import gc

# With torch loaded there are many objects, and the default of 700 goes through them too often.
gc.set_threshold(50_000)
# Nor is there any use in going through them as the process ends.
atexit.register(gc.freeze)
