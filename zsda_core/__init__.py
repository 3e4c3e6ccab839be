"""Domain adaptation by latent domain vectors and by SLPP/CAPLS.

Names are imported on first use, so ``import zsda_core`` loads neither torch nor scikit-learn.
"""

from zsda_core.lazy import lazy_exports

__version__ = "0.1.0"

__all__, __getattr__ = lazy_exports(
    __name__,
    {
        "latent.estimators": ["LatentDomainClassifier", "LatentDomainRegressor"],
        "subspace.slpp": ["SLPP", "SLPPClassifier"],
        "subspace.capls": ["CAPLS"],
        "datasets.dataset": ["DomainDataset"],
        "datasets.loading": ["load_dataset"],
        "experiments.run": ["fit_method", "evaluate"],
        "experiments.advice.advise": ["advise"],
        "views.vectors.model_map": ["show_map"],
        "views.capls.standalone": ["show_steps"],
        "registry": ["make_estimator", "register_method"],
        "methods.model_files": ["load_model", "save_model"],
    },
)


def __dir__() -> list[str]:
    return __all__
