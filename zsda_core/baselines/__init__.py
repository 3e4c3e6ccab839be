"""The methods to compare with, and an adapter for other libraries' methods.

The networks import from here. ``make_estimator`` makes any method by its name.
"""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(
    __name__,
    {
        "pooled": ["BaselineClassifier", "BaselineRegressor"],
        "ccsa": ["CCSAClassifier", "CCSARegressor"],
        "crossgrad": ["CrossGradClassifier", "CrossGradRegressor"],
        "dann": ["DANNClassifier", "DANNRegressor"],
    },
)
