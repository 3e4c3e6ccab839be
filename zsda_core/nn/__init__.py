"""What all networks share: the training loop, batches, layers and likelihoods."""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(__name__, {"likelihoods": ["Categorical"]})
