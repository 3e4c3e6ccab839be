"""Confidence-aware pseudo-label selection: Algorithm 2 as an estimator, step by step.

``paper.algorithm_2`` is the same loop in a dozen lines.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.fitting import TrainingData
from zsda_core.raw_frames import copy_recipe
from zsda_core.subspace._solver.solver import PROJECTIONS, Solution, Solver, working_dtype
from zsda_core.subspace.branching import check_same_data, unfitted_branch
from zsda_core.subspace.edits import Edits
from zsda_core.subspace.recognition import Subspace, normalise, place_classes
from zsda_core.subspace.selection import RULES, select
from zsda_core.subspace.slpp import SubspaceClassifier
from zsda_core.subspace.steps import Step
from zsda_core.validation import DomainNames, check_choice, check_count
from zsda_core.words import listing


@dataclass(eq=False, repr=False)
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
    projection : {"slpp", "lda-paper", "lda"}, default="slpp"
        ``"lda-paper"`` is the paper's CAPLS(LDA). ``"lda"`` adds a ridge, which that lacks. Both
        have at most one component fewer than classes.
    labelling : {"nearest", "structured"}, default="nearest"
        ``"structured"`` also clusters the target by k-means from the class means, and scores a
        class by its mean or its cluster, whichever gives more (Wang and Breckon, 2020).
    solver, preprocessing, centring, device
        As for ``SLPP``.

    Attributes
    ----------
    steps_ : list of Step
        Steps 0 to ``n_iter``. The estimator predicts with the last.
    components_, eigenvalues_, class_means_, n_components_, centring_, classes_
        As for ``SLPP``, at the last step.
    branched_at_ : int or None
        The last step shared with the run that this one branched from.
    corrections_ : dict
        ``{target row: label}`` for every correction that shaped this run.
    banned_ : list of int
        The target rows that the last step was not allowed to select.

    References
    ----------
    Wang, Bu and Breckon (2019), "Unifying Unsupervised Domain Adaptation and Zero-Shot Visual
    Recognition", Algorithm 2.

    Examples
    --------
    >>> X = [[1.0, 0.1], [0.1, 1.0], [1.0, 0.4], [0.5, 1.0]]
    >>> capls = CAPLS(n_iter=2).fit(X, ["a", "b", "", ""], sample_domain=[0, 0, -1, -1])
    >>> capls.steps_[2].pseudo_labels.tolist()
    ['a', 'b']
    """

    n_iter: int = 20
    _: KW_ONLY
    selection: str = "class"
    projection: str = "slpp"
    labelling: str = "nearest"

    def iter_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        domain_names: DomainNames = None,
    ) -> Iterator[Step]:
        """As ``fit``, yielding each ``Step``. After each, the estimator predicts with that step."""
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
        """As ``branch``: the branch, so far at ``step``, and an iterator of the further steps."""
        branch = unfitted_branch(self, step, params)
        data = branch._read(X, y, sample_domain, None)
        shared = self.steps_[: step + 1]
        check_same_data(self, branch, data, shared[-1])
        edits = Edits.after(shared[-1], corrections or {}, () if banned is None else banned)
        branch.source_domains_, branch.branched_at_ = self.source_domains_, step
        branch.preprocessor_ = self.preprocessor_
        copy_recipe(self, to=branch)
        branch._record(shared)
        resized = (branch.n_components, branch.projection) != (self.n_components, self.projection)
        d = branch.n_components if resized else self.n_components_
        return branch, branch._run(data, shared, edits, d)

    @property
    def corrections_(self) -> dict[int, Any]:
        last = self.steps_[-1]
        rows = np.flatnonzero(last.corrected)
        return dict(zip(rows.tolist(), last.fitted_labels[rows].tolist(), strict=True))

    @property
    def banned_(self) -> list[int]:
        return [int(row) for row in np.flatnonzero(self.steps_[-1].banned)]

    def domain_warnings(self, sizes: Mapping[str, int]) -> list[str]:
        """It keeps no rows, and so cannot adapt to a domain that it was not fitted for."""
        targets = (self.card_ or {}).get("targets")
        known = {*map(str, targets or []), *self.source_domains_}
        others = [name for name in sizes if name not in known]
        if not (targets and others and len(self.steps_) > 1):
            return []
        return [
            f"CAPLS adapted to {listing(targets)}, and cannot adapt to {listing(others)} without "
            "its training rows. If those are other sites, train again with them as targets."
        ]

    def _read(
        self, X: ArrayLike, y: ArrayLike, sample_domain: ArrayLike | None, names: DomainNames
    ) -> TrainingData:
        check_count("n_iter", self.n_iter, 0)
        check_choice("selection", self.selection, RULES)
        check_choice("projection", self.projection, PROJECTIONS)
        check_choice("labelling", self.labelling, ("nearest", "structured"))
        data = super()._read(X, y, sample_domain, names)
        if len(data.target) == 0:
            raise ValueError(
                "CAPLS adapts to target rows, and there is none. Choose a target domain, whose "
                "rows have a negative sample_domain, or use SLPP (Algorithm 1)."
            )
        return data

    def _learn(self, data: TrainingData) -> None:
        for _ in self._start(data):
            pass

    def _start(self, data: TrainingData) -> Iterator[Step]:
        scaling = Preprocessor.fit(self.preprocessing, data.X)
        self.preprocessor_ = self._balance(scaling, data.X, data.source, data.labels)
        self.branched_at_: int | None = None
        return self._run(data, [], Edits.none(len(data.target)), self.n_components)

    def _run(self, data: TrainingData, steps: list[Step], edits: Edits, d: int) -> Iterator[Step]:
        """Algorithm 2, from the step after ``steps``. A branch brings some, and its ``edits``."""
        rows = self._unit_rows(data)
        source, target = np.split(np.arange(len(rows)), [len(data.source)])
        solver = Solver(rows, self.projection, self.solver, self.device)
        if self.n_iter > 0:
            solver.remember(data.labels)
        for t in range(len(steps), self.n_iter + 1):
            previous = steps[-1] if steps else None
            # Select the most confident pseudo-labels. At step 0 there are none.
            selected, pseudo_labels = self._select(previous, edits)
            # Learn P from the source and the selected target rows (Eq. 5).
            solution = solver.solve(
                np.concatenate([source, target[selected]]),
                np.concatenate([data.labels, pseudo_labels[selected]]),
                d,
                previous.solution if previous else None,
            )
            d = len(solution.components)  # the first fit settles d, if the rank is below it
            # Label all target rows anew (Eqs. 6 to 11).
            subspace, places = self._place_classes(rows, data.labels, solution)
            scores = subspace.class_scores(places)
            predicted = scores.argmax(axis=1).astype(np.int32)
            step = Step(
                **vars(subspace),
                number=t,
                classes=self.classes_,
                pseudo_indices=predicted,
                confidence=scores.max(axis=1),
                selected=selected,
                fitted_indices=pseudo_labels if previous else predicted,
                corrected=edits.corrected,
                banned=edits.banned,
                spare=solution.spare,
            )
            steps = [*steps, step]
            self._record(steps)
            if t == 0:
                self._warn_of_poor_fit(data)
            yield step

    def _select(self, previous: Step | None, edits: Edits) -> tuple[np.ndarray, np.ndarray]:
        """The mask of target rows to fit on, and a class index for every target row."""
        selected = edits.corrected & ~edits.banned
        if previous is None:
            return selected, edits.corrections
        selected[edits.free] = select(
            self.selection,
            previous.pseudo_indices[edits.free],
            previous.confidence[edits.free],
            previous.number + 1,
            self.n_iter,
        )
        return selected, np.where(edits.corrected, edits.corrections, previous.pseudo_indices)

    def _place_classes(
        self, rows: np.ndarray, labels: np.ndarray, solution: Solution
    ) -> tuple[Subspace, np.ndarray]:
        structured, balanced = self.labelling == "structured", self.centring_ == "balanced"
        return place_classes(rows, labels, solution, self.preprocessor_, structured, balanced)

    def _unit_rows(self, data: TrainingData) -> np.ndarray:
        """The source rows and then the target rows, after Eq. 1."""
        index = np.concatenate([data.source, data.target])
        dtype = working_dtype(self.solver, data.X.shape[1])
        return normalise(data.X, self.preprocessor_, dtype, index)

    def _record(self, steps: list[Step]) -> None:
        self.steps_: list[Step] = steps
        self.subspace_ = steps[-1]

    def _state(self) -> dict[str, Any]:
        steps = [step.state() for step in self.steps_]
        return {"steps": steps, "branched_at": self.branched_at_, "centring": self.centring_}

    def _restore(self, state: dict[str, Any]) -> None:
        self._restore_centring(state)
        steps = [Step(self.preprocessor_, classes=self.classes_, **s) for s in state["steps"]]
        for step in steps:
            step.check_shapes(self.n_features_in_, len(self.classes_))
            step.check_rows(len(steps[0].selected))
        if [step.number for step in steps] != list(range(len(steps))):
            raise ValueError("its steps are out of order")
        self.branched_at_ = state["branched_at"]
        self._record(steps)
