"""Moved to ``latent_baseline``."""

from zsda_core.experiments.latent_baseline import baseline_for, check_suits, train_in_step

__all__ = ["baseline_for", "check_suits", "train_in_step"]
