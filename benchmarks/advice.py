"""Many small fits, as the advice makes them, beside plain loops in turn."""

from collections.abc import Iterator

import numpy as np

from benchmarks import eager_latent
from benchmarks.latent import in_turns
from benchmarks.measure import Row, compared
from zsda_core import DomainDataset
from zsda_core.experiments.advice.contest import score_fold
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.workers import run_trials

N_FITS, N_EPOCHS = 10, 100


def sites(n_sites: int, rows_each: int) -> DomainDataset:
    """Three classes in twenty features, with an offset at each site."""
    rng, site = np.random.default_rng(0), np.repeat(range(n_sites), rows_each)
    y = rng.integers(3, size=len(site))
    X = rng.normal(size=(len(site), 20)) + 0.5 * rng.normal(size=(3, 20))[y]
    X += 0.5 * rng.normal(size=(n_sites, 20))[site]
    return DomainDataset(X.astype(np.float32), y, site)


def small_fits() -> Row:
    """Both sides make eight updates an epoch, of 512 rows each."""
    data = sites(9, 640)
    split, packed = Split.of(data, "8"), data.pack(sources=data.domain_names[:8])
    trials = [Trial.of("latent", split, seed, {"max_epochs": N_EPOCHS}) for seed in range(N_FITS)]

    def side_by_side() -> None:
        list(run_trials(score_fold, trials, jobs=-1))

    def in_turn() -> None:
        for _ in trials:
            eager_latent.classify_equal_domains(*packed, N_EPOCHS)

    # The best of the rounds counts, so the time that the workers take to start does not.
    ours, theirs = in_turns([side_by_side, in_turn], rounds=2)
    work = "Ten small latent fits, a worker on each core"
    return compared(work, ours, "ten eager PyTorch loops in turn", theirs, usual=0.6)


def rows() -> Iterator[Row]:
    yield small_fits()
