"""Where downloads, stored data sets and embeddings are kept."""

import os
from pathlib import Path

import pooch


def cache_folder() -> Path:
    """``ZSDA_CACHE``, or else the platform's own place for caches."""
    return Path(os.environ.get("ZSDA_CACHE") or pooch.os_cache("zsda")).expanduser()
