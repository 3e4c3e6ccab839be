"""What a branch of a CAPLS run may change, and what it must share with that run."""

from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from zsda_core.fitting import TrainingData
from zsda_core.subspace.steps import Step
from zsda_core.validation import check_count

if TYPE_CHECKING:
    from zsda_core.subspace.capls import CAPLS


def unfitted_branch(run: "CAPLS", step: int, params: dict[str, Any]) -> Any:
    check_is_fitted(run)
    check_count("step", step, 0)
    if step >= len(run.steps_):
        raise ValueError(f"There is no step {step}: the last is {len(run.steps_) - 1}.")
    branch = clone(run).set_params(**{"n_iter": max(run.n_iter, step + 1), **params})
    check_count(f"For a branch from step {step}, n_iter", branch.n_iter, step + 1)
    if (branch.preprocessing, branch.centring) != (run.preprocessing, run.centring):
        raise ValueError(
            "A branch keeps its run's preprocessing and centring. Fit anew to change them."
        )
    return branch


def check_same_data(run: "CAPLS", branch: "CAPLS", data: TrainingData, step: Step) -> None:
    """Only the run's own rows and labels give the step's class means and confidences again."""
    shape = (len(data.target), data.X.shape[1], branch.classes_.tolist())
    if shape == (len(step.selected), run.n_features_in_, run.classes_.tolist()):
        again, target = run._place_classes(run._unit_rows(data), data.labels, step.solution)
        if np.allclose(again.class_means, step.class_means, atol=1e-3) and np.allclose(
            step.class_scores(target).max(axis=1), step.confidence, rtol=1e-2
        ):
            return
    raise ValueError(
        "These are not the data that this run was fitted on. Give branch the X, y and "
        "sample_domain that fit was given."
    )
