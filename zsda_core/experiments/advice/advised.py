"""The model that the advice hands over: the chosen methods, averaged and calibrated."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import _safe_indexing

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.average import Average, outputs
from zsda_core.experiments.advice.calibration import calibrated, decide
from zsda_core.experiments.advice.held_out import as_outputs
from zsda_core.experiments.advice.offsets import corrected
from zsda_core.experiments.advice.standings import Entry, Standings
from zsda_core.experiments.evaluation import as_text, features_for
from zsda_core.experiments.few_labels import output_columns, predictor_with_labels
from zsda_core.latent.given_labels import N_KEPT
from zsda_core.latent.posterior import Posterior
from zsda_core.learned import Array
from zsda_core.methods.protocols import Model, has_vectors
from zsda_core.predicting import Classifier, Regressor
from zsda_core.raw_frames import takes_raw_frames
from zsda_core.validation import rows_by_domain
from zsda_core.words import listing


class Advised(Average):
    """Each array of its calibration has two rows: for a domain without labels, and for one with.

    Attributes
    ----------
    labelled_domains_ : array of str
        The targets whose labels it used. It knows them again by name, in ``sample_domain``.
    corrections_ : list of list of dict
        For each of those and each of ``models``: an ``offset``, with any ``slopes``; or the
        ``points`` of z and the ``pooled_share`` of a ``DomainPredictor``; or nothing.
    used_rows_ : array of int
        A hash of each row whose label it used.
    """

    labelled_domains_: np.ndarray
    corrections_: list[list[dict[str, Any]]]
    used_rows_: np.ndarray

    _learned: ClassVar = {"labelled_domains": Array("domains", "O")}

    def without_used_labels(self, data: DomainDataset) -> DomainDataset:
        """The data to score it on: a row whose label it has seen counts as unlabelled."""
        rows = np.flatnonzero(np.isin(data.domain, self.labelled_domains_) & data.labelled)
        if len(rows) == 0:
            return data
        hashes = pd.Series(_row_hashes(self, data, rows))
        # Of identical rows, only as many go as were used.
        times_used = hashes.map(pd.Series(self.used_rows_).value_counts()).fillna(0)
        labelled = data.labelled.copy()
        labelled[rows[hashes.groupby(hashes).cumcount() < times_used]] = False
        return replace(data, labelled=labelled)

    def domain_warnings(self, sizes: Mapping[str, int]) -> list[str]:
        found = super().domain_warnings(sizes)
        others = [name for name in sizes if self._place(name) is None]
        if others and len(self.labelled_domains_):
            found.append(
                f"The model was chosen for domains with a few labels, and has none of "
                f"{listing(others)}. Its stated range does not hold there."
            )
        return found

    def _place(self, domain: str) -> int | None:
        """Among ``labelled_domains_``. Rows with no domain are of the target, if it is the only."""
        names = self.labelled_domains_.tolist()
        if domain == "" and names and len((self.card_ or {}).get("targets", [])) == 1:
            return 0
        return names.index(domain) if domain in names else None

    def _average(self, X: Any, sample_domain: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
        """The mean of the corrected outputs; and for each row, 1 if its domain has labels, or 0."""
        each = [_columns(outputs(model, X, sample_domain)) for model in self.models]
        kinds = np.zeros(len(each[0]), int)
        for domain, rows in rows_by_domain(sample_domain, len(kinds)).items():
            if (place := self._place(domain)) is None:
                continue
            kinds[rows], its_X = 1, _safe_indexing(X, rows)
            for model, own, change in zip(self.models, each, self.corrections_[place], strict=True):
                if "offset" in change:
                    own[rows] = corrected(own[rows], np.asarray(its_X), change)
                elif change:
                    own[rows] = output_columns(_predictor(model, change), its_X)
        return np.mean(each, axis=0), kinds

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"corrections": self.corrections_, "used_rows": self.used_rows_}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self.corrections_, self.used_rows_ = state["corrections"], state["used_rows"]
        if self.used_rows_.shape != (self.used_rows_.size,) or self.used_rows_.dtype != np.int64:
            raise ValueError("its used rows are no list of hashes")
        if any(len(state[name]) != 2 for name in self._learned.keys() - Advised._learned.keys()):
            raise ValueError("it lacks a calibration")
        n_columns = len(getattr(self, "classes_", [None]))
        for name, changes in zip(self.labelled_domains_, self.corrections_, strict=True):
            for model, change in zip(self.models, changes, strict=True):
                if not isinstance(name, str) or not _fits(model, change, n_columns):
                    raise ValueError("what it learned from labels does not fit its models")


class AdvisedClassifier(Classifier, Advised):
    """``predict`` applies the thresholds, so it may name a class that is not the likeliest."""

    scalings_: np.ndarray
    thresholds_: np.ndarray

    _learned: ClassVar = Advised._learned | {
        "scalings": Array("kinds kinds"),
        "thresholds": Array("kinds classes"),
    }

    @takes_raw_frames
    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """One of ``classes_`` for each row."""
        return np.asarray(self.classes_[self._answers(X, sample_domain)[0]])

    @takes_raw_frames
    def row_uncertainty(self, X: Any, sample_domain: Any = None) -> dict[str, np.ndarray]:
        """``confidence``, the probability of the predicted class, and then each class's."""
        chosen, probabilities = self._answers(X, sample_domain)
        names = [f"probability_{name}" for name in as_text(self.classes_)]
        confidence = probabilities[np.arange(len(chosen)), chosen]
        return {"confidence": confidence} | dict(zip(names, probabilities.T, strict=True))

    def _expectations(self, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        return self._answers(X, sample_domain)[1]

    def _answers(self, X: Any, sample_domain: Any) -> tuple[np.ndarray, np.ndarray]:
        probabilities, kinds = self._average(X, sample_domain)
        for kind, scaling in enumerate(self.scalings_):
            if (rows := kinds == kind).any():
                probabilities[rows] = calibrated(probabilities[rows], *scaling)
        return decide(probabilities, self.thresholds_[kinds]), probabilities


class AdvisedRegressor(Regressor, Advised):
    margins_: np.ndarray

    _learned: ClassVar = Advised._learned | {"margins": Array("kinds kinds")}

    @takes_raw_frames
    def row_uncertainty(self, X: Any, sample_domain: Any = None) -> dict[str, np.ndarray]:
        """``low`` and ``high``, between which four true values in five should lie."""
        predicted, kinds = self._average(X, sample_domain)
        low, high = (predicted + self.margins_[kinds]).T
        return {"low": low, "high": high}

    def _expectations(self, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        return self._average(X, sample_domain)[0]


def advised_model(standings: Standings, chosen: Sequence[str], models: Sequence[Model]) -> Advised:
    """From the chosen entries, and each one's method as refitted on all the sources."""
    contest, entries = standings.contest, [standings.entries[name] for name in chosen]
    both = standings.assess_without_labels(chosen).calibration, standings.assess(chosen).calibration
    model: Advised
    if contest.classes is None:
        model = AdvisedRegressor(list(models))
        model.margins_ = np.array([each.margins for each in both])
    else:
        model = AdvisedClassifier(list(models))
        model.scalings_ = np.array([each.scaling for each in both])
        model.thresholds_ = np.array([each.thresholds for each in both])
    data = contest.split.data
    shown = contest.shown if any(entry.uses_labels for entry in entries) else {}
    model.labelled_domains_ = np.array(list(shown), dtype=object)
    model.corrections_ = [
        [_correction(*pair, data, domain, rows) for pair in zip(entries, models, strict=True)]
        for domain, rows in shown.items()
    ]
    model.used_rows_ = _row_hashes(model, data, np.concatenate([np.arange(0), *shown.values()]))
    return model


def _correction(
    entry: Entry, model: Model, data: DomainDataset, domain: str, shown: np.ndarray
) -> dict[str, Any]:
    if entry.infers:
        predictor = predictor_with_labels(model, data, domain, shown)
        return {"points": predictor.points, "pooled_share": predictor.pooled_share}
    if entry.shrinkage is None:
        return {}
    rows = data.rows(domain)
    own = _columns(outputs(model, features_for(model, data, rows), data.domain[rows]))
    truth = as_outputs(data.y[shown], getattr(model, "classes_", None))
    return entry.shrinkage.correction(own, truth, data.X[rows], np.searchsorted(rows, shown))


def _predictor(model: Any, change: dict[str, Any]) -> Any:
    from zsda_core.latent.predictor import DomainPredictor  # which imports torch

    points = change["points"]
    posterior = Posterior(points.mean(axis=0), points.std(axis=0))
    return DomainPredictor(model, posterior, points, change["pooled_share"])


def _fits(model: Any, change: dict[str, Any], n_columns: int) -> bool:
    """Whether a correction from a file is one that ``_correction`` could have made."""
    if "offset" in change:
        offset, slopes = change["offset"], change.get("slopes", np.zeros(model.n_features_in_))
        if (offset.shape, slopes.shape) != ((n_columns,), (model.n_features_in_,)):
            return False
        return bool(np.isfinite([*offset, *slopes]).all() and (n_columns == 1 or offset.min() > 0))
    if not change:
        return True
    points, share = change["points"], change["pooled_share"]
    if not has_vectors(model) or points.shape[1:] != (model.n_latent,):
        return False
    return bool(0 < len(points) <= N_KEPT and np.isfinite(points).all() and 0 <= share <= 1)


def _columns(found: np.ndarray) -> np.ndarray:
    return found.reshape(len(found), -1).astype(float)


def _row_hashes(model: Any, data: DomainDataset, rows: np.ndarray) -> np.ndarray:
    X = np.asarray(features_for(model, data, rows), dtype=np.float32)
    digests = (
        hashlib.blake2b(row.tobytes() + f"{domain} {label}".encode(), digest_size=8).digest()
        for row, domain, label in zip(X, data.domain[rows], as_text(data.y[rows]), strict=True)
    )
    return np.frombuffer(b"".join(digests), "<i8").astype(np.int64)
