"""Flat toy problems: a held-out domain moved or drawn by hand, and predictors for the plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.kernel_approximation import RBFSampler

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.registry import make_estimator

DRAWN = "drawn"
LIFTED_FEATURES = 100
POINTS_A_DAB, MOST_DABS = 8, 200


def scatter() -> np.ndarray:
    """How far each drawn point lies from its dab. The browser is sent the same numbers."""
    return np.random.default_rng(0).normal(0, 0.09, (POINTS_A_DAB * MOST_DABS, 2))


def pivot(places: np.ndarray, crowd: np.ndarray) -> np.ndarray:
    """The point about which a domain turns: the centre of all domains if it lies well within it."""
    if not len(places):
        return np.zeros(2)
    own, common = places.mean(axis=0, dtype=float), crowd.mean(axis=0, dtype=float)
    return common if np.linalg.norm(own - common) < np.linalg.norm(places.std(axis=0)) / 2 else own


def moved_places(places: np.ndarray, about: np.ndarray, moved: Sequence[float]) -> np.ndarray:
    """Stretched and turned about a point, and then shifted."""
    across, up, degrees, *stretch = moved
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turned = ((places - about) * stretch) @ np.array([[cos, sin], [-sin, cos]])
    return np.asarray(about + turned + [across, up])


def with_moved(data: DomainDataset, domain: str, moved: Sequence[float]) -> DomainDataset:
    X, rows = data.X.copy(), data.rows(domain)
    X[rows] = moved_places(X[rows], pivot(X[rows], X), moved)
    return DomainDataset(X, data.y, data.domain)


def with_drawing(data: DomainDataset, dabs: Sequence[tuple[float, float, int]]) -> DomainDataset:
    """``data`` and one more domain, with a few points around each dab ``(x1, x2, class)``."""
    centres = np.repeat(np.array(dabs, dtype=float), POINTS_A_DAB, axis=0)
    return DomainDataset(
        np.vstack([data.X, centres[:, :2] + scatter()[: len(centres)]], dtype=np.float32),
        np.concatenate([data.y, centres[:, 2].astype(data.y.dtype)]),
        np.concatenate([data.domain, np.full(len(centres), DRAWN)]),
    )


@dataclass(frozen=True, eq=False)
class LiftedStep:
    """One step of CAPLS, as a predictor for points of the plane."""

    lift: RBFSampler
    step: Any

    @property
    def classes_(self) -> np.ndarray:
        return np.asarray(self.step.classes)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.step.class_scores(self.step.transform(self.lift.transform(X))))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])


def lifted_capls(data: DomainDataset, target: str, n_steps: int, seed: int) -> list[LiftedStep]:
    """CAPLS on random Fourier features of flat data.

    SLPP is linear and divides each row by its length, which leaves of a 2-D point only its angle.
    """
    X, y, sample_domain = data.pack(target)
    lift = RBFSampler(gamma=1.0, n_components=LIFTED_FEATURES, random_state=seed).fit(X)
    model = make_estimator("capls", n_components=8, n_iter=n_steps, preprocessing="none")
    steps = model.fit(lift.transform(X), y, sample_domain=sample_domain).steps_
    return [LiftedStep(lift, step) for step in steps]


@dataclass(frozen=True, eq=False)
class InDomain:
    """A classic method in the domain of the rows ``X``, as a predictor for points of the plane."""

    model: Any
    X: np.ndarray

    @property
    def classes_(self) -> np.ndarray:
        return np.asarray(self.model.classes_)

    def predict_proba(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(self.model.predict_proba_in(self.X, points))

    def predict(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(self.classes_[self.predict_proba(points).argmax(axis=1)])


def beside_baseline(method: str, data: DomainDataset, target: str, seed: int = 0) -> list[Any]:
    """Predictors for the target: that of a classic method's baseline, and then its own."""
    trial = Trial.of(method, Split.of(data, target), seed)
    X = data.X[data.rows(target)]
    models = [each.fit() for each in (trial.baseline() or trial, trial)]
    return [InDomain(m, X) if hasattr(m, "predict_proba_in") else m for m in models]
