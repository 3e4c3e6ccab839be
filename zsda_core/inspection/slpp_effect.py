"""The rows before and after SLPP: the same classifier in both spaces, and what it scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.encoding.scaling import Preprocessor, unit_rows
from zsda_core.experiments.evaluation import Evaluation
from zsda_core.experiments.run import fit_method
from zsda_core.inspection.layouts import Cloud
from zsda_core.methods.protocols import Model, SubspaceModel, has_subspace
from zsda_core.subspace._solver.problem import class_sums
from zsda_core.subspace.centring import balancing_offset
from zsda_core.subspace.recognition import Subspace, distances, normalise


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """What a ``Subspace`` would be with no projection: Eqs. 1, 7, 8 and 10 on the features."""

    preprocessor: Preprocessor
    centre: np.ndarray
    class_means: np.ndarray

    @classmethod
    def of(
        cls, model: Model, data: DomainDataset, taught: np.ndarray, centred_on: np.ndarray
    ) -> "FeatureSpace":
        """With a fitted model's preprocessing, and the class means of the rows ``taught``."""
        scaling = model.preprocessor_
        centre = normalise(data.X, scaling, data.X.dtype, centred_on).mean(axis=0)
        rows = normalise(data.X, scaling, data.X.dtype, taught)
        classes, labels = np.unique(data.y[taught], return_inverse=True)
        if has_subspace(model) and model.centring_ == "balanced":
            centre = centre + balancing_offset(rows, labels)
        points = unit_rows(rows - centre)
        return cls(scaling, centre, unit_rows(class_sums(points, labels, len(classes))))

    def transform(self, X: np.ndarray) -> np.ndarray:
        return unit_rows(normalise(X, self.preprocessor, X.dtype) - self.centre)


Space = FeatureSpace | Subspace


def cloud_in(space: Space, X: np.ndarray) -> Cloud:
    return Cloud(space.transform(X).astype(np.float64), space.class_means)


@dataclass(frozen=True, eq=False)
class BeforeAfter:
    """SLPP on the sources' labels, beside the space that it started from.

    ``scores`` has a line for ``before`` and ``after``, with the nearest class mean's
    ``source_accuracy``, and the target's ``accuracy`` and ``balanced_accuracy`` (or NaN).
    ``after`` has the subspace's predictions for the target's labelled rows.
    """

    model: SubspaceModel
    before: FeatureSpace
    scores: pd.DataFrame
    after: Evaluation


def before_and_after(
    data: DomainDataset, targets: Names, sources: Names = None, **params: Any
) -> BeforeAfter:
    """With a target, the fit is step 0 of CAPLS. No target label plays a part in it."""
    packed, target = data.packed_rows(targets, sources), data.rows(targets)
    taught, scored = np.setdiff1d(packed, target), target[data.labelled[target]]
    model = fit_method("slpp" if len(target) else "slpp-known", data, targets, sources, **params)
    before = FeatureSpace.of(model, data, taught, packed)

    def found(space: Space, rows: np.ndarray) -> Evaluation:
        nearest = distances(*cloud_in(space, data.X[rows])).argmin(axis=1) if len(rows) else rows
        return Evaluation(None, data, rows, model.classes_[nearest])

    spaces: dict[str, Space] = {"before": before, "after": model.subspace_}
    on_target = {name: found(space, scored) for name, space in spaces.items()}
    table = {
        name: {"source_accuracy": found(space, taught).score, **on_target[name].scores}
        for name, space in spaces.items()
    }
    return BeforeAfter(model, before, pd.DataFrame(table, dtype=float).T, on_target["after"])


def tell_classes_apart(eigenvalues: np.ndarray) -> np.ndarray:
    """Which eigenvalues of Eq. 5 exceed 1 by more than rounding: at most one for each class."""
    return eigenvalues > 1 + 1e-4


def space_of(model: Model, data: DomainDataset, taught: np.ndarray) -> Space:
    """The subspace of a model fitted on the rows ``taught``, or their features if it has none."""
    return model.subspace_ if has_subspace(model) else FeatureSpace.of(model, data, taught, taught)
