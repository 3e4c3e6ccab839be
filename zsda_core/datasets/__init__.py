"""Data sets: the container, the built-in sets, readers and downloads."""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(__name__, {"dataset": ["DomainDataset"], "limits": ["Limits"]})
