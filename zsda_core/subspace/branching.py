"""What if: a CAPLS run that shares its first steps with another, and then goes its own way."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from zsda_core.subspace.base import TrainingData
from zsda_core.subspace.edits import Edits
from zsda_core.subspace.steps import Step
from zsda_core.validation import check_count


class Branching:
    """The methods of ``CAPLS`` that start a branch from a fitted run."""

    steps_: list[Step]
    branched_at_: int | None

    def branch(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike,
        *,
        step: int,
        corrections: Mapping[int, Any] | None = None,
        banned: Iterable[int] | None = None,
        **params: Any,
    ) -> Self:
        """A new fitted run that shares steps 0 to ``step`` with this one, and then goes its way.

        Parameters
        ----------
        X, y, sample_domain
            What this run was fitted on, of which it keeps no copy.
        step : int
            The last shared step. A branch from the final step adds one refit.
        corrections : dict, optional
            ``{target row: label}``. Every later step is fitted on these rows under these labels.
            The pseudo-labels remain the model's own predictions.
        banned : list of int, optional
            Target rows that no later step selects.
        **params
            Constructor parameters to change, other than ``preprocessing`` and ``centring``.

        Returns
        -------
        CAPLS
        """
        branch, steps = self.iter_branch(
            X, y, sample_domain, step=step, corrections=corrections, banned=banned, **params
        )
        for _ in steps:
            pass
        return branch

    def iter_branch(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike,
        *,
        step: int,
        corrections: Mapping[int, Any] | None = None,
        banned: Iterable[int] | None = None,
        **params: Any,
    ) -> tuple[Self, Iterator[Step]]:
        """As ``branch``, a step at a time.

        Returns
        -------
        branch : CAPLS
            So far at ``step``.
        steps : iterator of Step
            Runs the rest.
        """
        run: Any = self
        branch = _unfitted_branch(run, step, params)
        data = branch._read(X, y, sample_domain, None)
        shared = self.steps_[: step + 1]
        _check_same_data(run, branch, data, shared[-1])
        edits = Edits.after(shared[-1], corrections or {}, () if banned is None else banned)
        branch.source_domains_, branch.branched_at_ = run.source_domains_, step
        branch.preprocessor_ = run.preprocessor_
        branch._record(shared)
        resized = (branch.n_components, branch.projection) != (run.n_components, run.projection)
        d = branch.n_components if resized else run.n_components_
        return branch, branch._run(data, shared, edits, d)

    @property
    def corrections_(self) -> dict[int, Any]:
        last = self.steps_[-1]
        rows = np.flatnonzero(last.corrected)
        return dict(zip(rows.tolist(), last.fitted_labels[rows].tolist(), strict=True))

    @property
    def banned_(self) -> list[int]:
        return [int(row) for row in np.flatnonzero(self.steps_[-1].banned)]


def _unfitted_branch(run: Any, step: int, params: dict[str, Any]) -> Any:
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


def _check_same_data(run: Any, branch: Any, data: TrainingData, step: Step) -> None:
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
