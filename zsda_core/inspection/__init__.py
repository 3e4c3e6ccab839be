"""What the pictures show: the latent space, probes, flat layouts, and the course of a CAPLS run."""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(
    __name__,
    {
        "latent_space": ["Plane"],
        "history": ["History"],
        "recording": ["Recording"],
        "flat_views": ["View"],
    },
)
