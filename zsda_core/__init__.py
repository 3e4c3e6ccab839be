"""Domain adaptation by latent domain vectors and by SLPP/CAPLS.

Names are imported on first use, so ``import zsda_core`` loads neither torch nor scikit-learn.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_EXPORTS = {
    "CAPLS": "subspace.capls",
    "SLPP": "subspace.slpp",
    "SLPPClassifier": "subspace.slpp",
    "LatentDomainClassifier": "latent.estimators",
    "LatentDomainRegressor": "latent.estimators",
    "DomainDataset": "datasets.dataset",
    "load_dataset": "datasets.loading",
    "make_estimator": "registry",
    "load_model": "persistence",
    "save_model": "persistence",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
