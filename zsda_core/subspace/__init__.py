"""SLPP and CAPLS: a joint subspace, refined by confident pseudo-labels."""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(
    __name__,
    {
        "slpp": ["SLPP", "SLPPClassifier"],
        "capls": ["CAPLS"],
        "recognition": ["Subspace"],
        "steps": ["Step"],
    },
)
