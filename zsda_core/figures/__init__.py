"""Results in, Plotly figures out."""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(__name__, {"domain_map": ["DomainMap"]})
