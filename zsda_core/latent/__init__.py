"""Latent domain vectors: a model for an unseen domain, inferred from its unlabelled rows."""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(
    __name__,
    {
        "model": ["LatentDomainModel"],
        "estimators": ["LatentDomainClassifier", "LatentDomainRegressor"],
        "mixed": ["MixedDomainClassifier", "MixedDomainRegressor"],
        "predictor": ["DomainPredictor"],
        "posterior": ["Posterior"],
    },
)
