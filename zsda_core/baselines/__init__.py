"""The methods to compare with, and an adapter for other libraries' methods.

The classic ones, from scikit-learn and SKADA, are made by name with ``make_estimator``.
"""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(
    __name__,
    {
        "pooled": ["BaselineClassifier", "BaselineRegressor"],
        "ccsa": ["CCSAClassifier", "CCSARegressor"],
        "crossgrad": ["CrossGradClassifier", "CrossGradRegressor"],
        "dann": ["DANNClassifier", "DANNRegressor"],
        "nearest_neighbour": ["NearestNeighbourClassifier"],
        "svm": ["SVMClassifier"],
        "lda": ["LDAClassifier", "PaperLDAClassifier"],
        "manifold_ridge": ["ManifoldRidgeClassifier"],
        "bidilel": ["BiDiLELClassifier"],
        "adapters": ["AdaptedClassifier", "AdaptedRegressor"],
    },
)
