"""Fitting a method on one split of a data set, scoring it, and exporting the results."""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(
    __name__,
    {
        "split": ["Split"],
        "trial": ["Trial"],
        "evaluation": ["Evaluation"],
        "known_classes": ["ZeroShotResult"],
    },
)
