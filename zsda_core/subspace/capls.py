"""Confidence-aware pseudo-label selection: Algorithm 2, step by step, and branches from a step."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from zsda_core.preprocessing import Preprocessor
from zsda_core.subspace._solver.solver import Solver, working_dtype
from zsda_core.subspace.base import TrainingData, check_solver_settings
from zsda_core.subspace.recognition import normalise, place_classes
from zsda_core.subspace.selection import RULES, select
from zsda_core.subspace.slpp import SubspaceClassifier
from zsda_core.subspace.steps import Edits, Step
from zsda_core.validation import DomainNames, check_choice, check_count


class CAPLS(SubspaceClassifier):
    """Adapt to unlabelled target rows by refitting SLPP on ever more of their pseudo-labels.

    Target rows are pooled, and their entries of ``y`` are never read.

    Parameters
    ----------
    n_components : int, default=128
        The dimension d. It is clipped to the rank of the source rows.
    n_iter : int, default=20
        The number T of refits after step 0. With 0, this is SLPP on the sources alone.
    selection : {"class", "all", "global", "none"}, default="class"
        The rows that step t is fitted on: the most confident t/T of each class, as in the paper;
        all at once; the most confident t/T of the whole target; or none.
    projection : {"slpp", "lda"}, default="slpp"
        ``"lda"`` is the paper's CAPLS(LDA), with at most one component fewer than classes.
    labelling : {"nearest", "structured"}, default="nearest"
        ``"structured"`` also clusters the target by k-means from the class means, and scores a
        class by its mean or its cluster, whichever gives more (Wang and Breckon, 2020).
    solver, preprocessing, device
        As for ``SLPP``.

    Attributes
    ----------
    steps_ : list of Step
        Steps 0 to ``n_iter``. The estimator predicts with the last.
    components_, eigenvalues_, class_means_, n_components_, classes_
        As for ``SLPP``, at the last step.
    branched_at_ : int or None
        The last step shared with the run that this one branched from.
    corrections_ : dict
        ``{target row: label}`` for every correction that shaped this run.
    banned_ : list of int
        The target rows that the last step was not allowed to select.

    Examples
    --------
    >>> X = [[1.0, 0.1], [0.1, 1.0], [1.0, 0.4], [0.5, 1.0]]
    >>> capls = CAPLS(n_iter=2).fit(X, ["a", "b", "", ""], sample_domain=[0, 0, -1, -1])
    >>> capls.steps_[2].pseudo_labels.tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        n_components: int = 128,
        n_iter: int = 20,
        *,
        selection: str = "class",
        projection: str = "slpp",
        labelling: str = "nearest",
        solver: str = "auto",
        preprocessing: str = "auto",
        device: str = "cpu",
    ) -> None:
        self.n_components = n_components
        self.n_iter = n_iter
        self.selection = selection
        self.projection = projection
        self.labelling = labelling
        self.solver = solver
        self.preprocessing = preprocessing
        self.device = device

    def iter_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        domain_names: DomainNames = None,
    ) -> Iterator[Step]:
        """As ``fit``, yielding each step. After each, the estimator predicts with that step."""
        yield from self._start(self._read(X, y, sample_domain, domain_names))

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
    ) -> "CAPLS":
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
            Constructor parameters to change, other than ``preprocessing``.
        """
        branch, steps = self.iter_branch(
            X, y, sample_domain, step=step, corrections=corrections, banned=banned, **params
        )
        deque(steps, maxlen=0)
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
    ) -> tuple["CAPLS", Iterator[Step]]:
        """As ``branch``: the branch, so far at ``step``, and an iterator that runs the rest."""
        branch = self._unfitted_branch(step, params)
        data = branch._read(X, y, sample_domain, None)
        shared = self.steps_[: step + 1]
        self._check_same_data(branch, data, shared[-1])
        edits = Edits.after(shared[-1], corrections or {}, () if banned is None else banned)
        branch.source_domains_, branch.branched_at_ = self.source_domains_, step
        branch.preprocessor_ = self.preprocessor_
        branch._record(shared)
        resized = (branch.n_components, branch.projection) != (self.n_components, self.projection)
        width = branch.n_components if resized else self.n_components_
        return branch, branch._run(branch._unit_rows(data), data.labels, shared, edits, width)

    @property
    def corrections_(self) -> dict[int, Any]:
        last = self.steps_[-1]
        rows = np.flatnonzero(last.corrected)
        return dict(zip(rows.tolist(), last.fitted_labels[rows].tolist(), strict=True))

    @property
    def banned_(self) -> list[int]:
        return [int(row) for row in np.flatnonzero(self.steps_[-1].banned)]

    def _read(
        self, X: ArrayLike, y: ArrayLike, sample_domain: ArrayLike | None, names: DomainNames
    ) -> TrainingData:
        check_solver_settings(self.n_components, self.solver, self.device)
        check_count("n_iter", self.n_iter, 0)
        check_choice("selection", self.selection, RULES)
        check_choice("projection", self.projection, ("slpp", "lda"))
        check_choice("labelling", self.labelling, ("nearest", "structured"))
        data = super()._read(X, y, sample_domain, names)
        if len(data.target) == 0:
            raise ValueError(
                "CAPLS adapts to target rows, and there is none. Choose a target domain, whose "
                "rows have a negative sample_domain, or use SLPPClassifier."
            )
        return data

    def _learn(self, data: TrainingData) -> None:
        deque(self._start(data), maxlen=0)

    def _start(self, data: TrainingData) -> Iterator[Step]:
        self.preprocessor_ = Preprocessor.fit(self.preprocessing, data.X)
        self.branched_at_: int | None = None
        rows = self._unit_rows(data)
        return self._run(rows, data.labels, [], Edits.none(len(data.target)), self.n_components)

    def _unit_rows(self, data: TrainingData) -> np.ndarray:
        """The source rows and then the target rows, after Eq. 1."""
        index = np.concatenate([data.source, data.target])
        dtype = working_dtype(self.solver, data.X.shape[1])
        return normalise(data.X, self.preprocessor_, dtype, index)

    def _run(
        self, rows: np.ndarray, labels: np.ndarray, steps: list[Step], edits: Edits, width: int
    ) -> Iterator[Step]:
        """The steps that follow ``steps``. The first of them settles the width of the rest."""
        solver = Solver(rows, self.projection, self.solver, self.device)
        if self.n_iter > 0:
            solver.remember(labels)
        for number in range(len(steps), self.n_iter + 1):
            previous = steps[-1] if steps else None
            selected, fitted = self._choose(previous, edits)
            solution = solver.solve(
                np.concatenate([np.arange(len(labels)), len(labels) + np.flatnonzero(selected)]),
                np.concatenate([labels, fitted[selected]]),
                width,
                previous.solution if previous else None,
            )
            width = len(solution.components)
            subspace, target = place_classes(
                rows, labels, solution, self.preprocessor_, self.labelling == "structured"
            )
            scores = subspace.class_scores(target)
            predicted = scores.argmax(axis=1).astype(np.int32)
            step = Step(
                **vars(subspace),
                number=number,
                classes=self.classes_,
                pseudo_indices=predicted,
                confidence=scores.max(axis=1),
                selected=selected,
                fitted_indices=fitted if previous else predicted,
                corrected=edits.corrected,
                banned=edits.banned,
                spare=solution.spare,
            )
            steps = [*steps, step]
            self._record(steps)
            yield step

    def _choose(self, previous: Step | None, edits: Edits) -> tuple[np.ndarray, np.ndarray]:
        """The mask of target rows to fit on, and a class index for every target row."""
        selected = edits.corrected & ~edits.banned
        if previous is None:
            return selected, edits.corrections
        free = ~edits.corrected & ~edits.banned
        selected[free] = select(
            self.selection,
            previous.pseudo_indices[free],
            previous.confidence[free],
            previous.number + 1,
            self.n_iter,
        )
        return selected, np.where(edits.corrected, edits.corrections, previous.pseudo_indices)

    def _record(self, steps: list[Step]) -> None:
        self.steps_, self.subspace_ = steps, steps[-1]

    def _unfitted_branch(self, step: int, params: dict[str, Any]) -> "CAPLS":
        check_is_fitted(self)
        check_count("step", step, 0)
        if step >= len(self.steps_):
            raise ValueError(f"There is no step {step}: the last is {len(self.steps_) - 1}.")
        branch: CAPLS = clone(self).set_params(**{"n_iter": max(self.n_iter, step + 1), **params})
        check_count(f"For a branch from step {step}, n_iter", branch.n_iter, step + 1)
        if branch.preprocessing != self.preprocessing:
            raise ValueError("A branch keeps its run's preprocessing. To change it, fit anew.")
        return branch

    def _check_same_data(self, branch: "CAPLS", data: TrainingData, step: Step) -> None:
        """Only the run's own rows and labels give the step's class means and confidences again."""
        shape = (len(data.target), data.X.shape[1], branch.classes_.tolist())
        if shape == (len(step.selected), self.n_features_in_, self.classes_.tolist()):
            again, target = place_classes(
                self._unit_rows(data), data.labels, step.solution, self.preprocessor_
            )
            if np.allclose(again.class_means, step.class_means, atol=1e-3) and np.allclose(
                step.class_scores(target).max(axis=1), step.confidence, rtol=1e-2
            ):
                return
        raise ValueError(
            "These are not the data that this run was fitted on. Give branch the X, y and "
            "sample_domain that fit was given."
        )

    def _state(self) -> dict[str, Any]:
        return {"steps": [step.state() for step in self.steps_], "branched_at": self.branched_at_}

    def _restore(self, state: dict[str, Any]) -> None:
        steps = [Step(self.preprocessor_, classes=self.classes_, **s) for s in state["steps"]]
        for step in steps:
            step.check_shapes(self.n_features_in_, len(self.classes_))
            step.check_rows(len(steps[0].selected))
        if [step.number for step in steps] != list(range(len(steps))):
            raise ValueError("its steps are out of order")
        self.branched_at_ = state["branched_at"]
        self._record(steps)
