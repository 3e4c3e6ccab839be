"""Rebuild the ready models of ``tilted-digits``: ``python -m scripts.build_tilted_models``.

They are to read a stranger's hand from a few digits. So they train on twenty times the built-in
set's source rows, drawn in the same way, and the latent model often infers z from a few rows alone.
"""

from unittest.mock import patch

import torch

from scripts.build_ready_models import FOLDER
from zsda_core import evaluate, load_dataset, save_model
from zsda_core.datasets import digits
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.latent import domain_vectors
from zsda_core.latent.model import LatentDomainModel

ROWS_A_SOURCE = 12_000
SET_SIZES = (3, 5, 10, 40)
# The lower bound's KL term counts once for this many rows.
ROWS_A_KL = 1000
# Up to which epoch each learning rate holds. An epoch is about 300 updates. These and the
# number of rows were chosen by training on 3,500 of the sources' digits, and scoring the other 500.
RATES = {6: 0.002, 30: 0.005, 40: 0.0015, 46: 0.0003}
# Both networks have these, and the same rows and rates.
SETTINGS = {
    "n_hidden": 128,
    "batch_size": max(SET_SIZES) * len(digits.SOURCE_TILTS),
    "validation_fraction": 0.02,
    "warm_start": True,
    "max_epochs": 0,  # ``train`` takes it on from there
}


class FewRowsModel(LatentDomainModel):
    """In training, z comes from the first few rows of each set, and must serve all of its rows."""

    def posterior(self, X):
        if self.training:
            X = X[:, : SET_SIZES[torch.randint(len(SET_SIZES), (), generator=self.generator)]]
        return super().posterior(X)

    def lower_bound(self, X, y, N):
        bounds, log_likelihoods = super().lower_bound(X, y, torch.full_like(N, ROWS_A_KL))
        return bounds * N / ROWS_A_KL, log_likelihoods


def train(method, rates=RATES):
    data = digits.tilted_sources(ROWS_A_SOURCE)
    trial = Trial.of(method, Split.of(data), 0, SETTINGS)
    with patch.object(domain_vectors, "LatentDomainModel", FewRowsModel):
        model = trial.fit()
        for last_epoch, rate in rates.items():
            model.set_params(max_epochs=last_epoch, learning_rate=rate)
            model.fit(**trial.fit_arguments(model))
    return model


if __name__ == "__main__":
    data, between = load_dataset("tilted-digits"), [f"{t:g}" for t in digits.TILTS_BETWEEN]
    for method in ("latent", "baseline"):
        model = train(method)
        save_model(model, FOLDER / data.name / f"{method}-between.safetensors")
        print(f"{data.name}, {method}: {evaluate(model, data, between).score:.1%}")
