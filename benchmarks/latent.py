"""The latent model's training beside a plain PyTorch loop, and its adapting beside the baseline."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch

from benchmarks import eager_latent
from benchmarks.measure import DATA, Row, best_time, compared, peak_memory
from zsda_core import DomainDataset, LatentDomainClassifier, LatentDomainRegressor
from zsda_core.baselines.pooled import BaselineClassifier
from zsda_core.datasets.downloads import read_download

N_EPOCHS = 300


def training_flops(n_rows: int, n_features: int, n_hidden: int, n_outputs: int, depth: int) -> int:
    """The matrix products that an epoch needs: forward for all rows, and back for four fifths."""
    first = 2 * n_features * n_hidden
    later = n_hidden * n_outputs + (depth - 1) * n_hidden**2
    return round(2 * n_rows * (first + later + 0.8 * (first + 2 * later)) * N_EPOCHS)


def in_turns(works: list[Callable[[], object]], rounds: int, repeats: int = 1) -> np.ndarray:
    """Each one's best time. Taking turns spreads the machine's slow spells over all."""
    return np.min([[best_time(work, repeats) for work in works] for _ in range(rounds)], axis=0)


def training_row(
    work: str, model, eager: Callable[..., float], packed: tuple, flops: int, usual: float
) -> Row:
    fit, eager_scores = partial(model.fit, *packed), []
    peak = peak_memory(fit)
    eager(*packed, n_epochs=1)
    ours, theirs = in_turns([fit, lambda: eager_scores.append(eager(*packed, N_EPOCHS))], rounds=5)
    return compared(
        f"{work} (validation {model.validation_score_:.3g})",
        ours,
        f"eager PyTorch (validation {eager_scores[0]:.3g})",
        theirs,
        usual,
        peak_bytes=peak,
        flops=flops,
        seconds=ours,
    )


def adapting_row(model: LatentDomainClassifier, data: DomainDataset) -> Row:
    """The yardstick is the bare network, without input checks."""
    X = data.X[data.rows("0")].astype(np.float32)
    baseline = BaselineClassifier(max_epochs=1).fit(*data.pack("0")).module_

    def adapt_and_predict() -> np.ndarray:
        return model.adapt(X).predict(X)

    forward = partial(baseline, torch.from_numpy(X))
    ours, theirs = in_turns([adapt_and_predict, forward], rounds=5, repeats=200)
    return compared(
        "Adapting to 1,000 unseen rows and predicting them",
        1000 * ours,
        "the baseline's forward pass",
        1000 * theirs,
        usual=6.7,
        unit="ms",
        peak_bytes=peak_memory(adapt_and_predict),
        flops=2 * len(X) * 100 * (2 * X.shape[1] + 10 * 10),
        seconds=ours,
    )


def rows() -> Iterator[Row]:
    digits = read_download("mnist-r", DATA / "mnist-r")
    classifier = LatentDomainClassifier(max_epochs=N_EPOCHS, random_state=0)
    X, _, _ = packed = digits.pack(sources=digits.domain_names[1:])
    yield training_row(
        "Latent model, MNIST-r, 300 epochs",
        classifier,
        eager_latent.classify_equal_domains,
        packed,
        training_flops(*X.shape, n_hidden=100, n_outputs=10, depth=1),
        usual=1.17,
    )
    schools = read_download("school", DATA / "school")
    X, _, _ = packed = schools.pack(sources=schools.domain_names[:70])
    yield training_row(
        "Latent model, School, 70 source domains, 300 epochs",
        LatentDomainRegressor(max_epochs=N_EPOCHS, preprocessing="none", random_state=0),
        eager_latent.regress_ragged_domains,
        packed,
        training_flops(*X.shape, n_hidden=10, n_outputs=1, depth=2),
        usual=1.18,
    )
    yield adapting_row(classifier, digits)
