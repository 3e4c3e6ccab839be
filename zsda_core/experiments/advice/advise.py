"""``advise``: rank the methods on held-out sources, refit the best, and predict the target."""

from collections.abc import Generator, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.experiments.advice import findings
from zsda_core.experiments.advice.average import average
from zsda_core.experiments.advice.contest import Contest, candidate
from zsda_core.experiments.advice.novelty import unlike_targets
from zsda_core.experiments.advice.ranking import Range
from zsda_core.experiments.evaluation import Evaluation
from zsda_core.experiments.exports import predictions_table
from zsda_core.experiments.outcomes import Outcome, outcome_of
from zsda_core.experiments.split import Split, default_targets
from zsda_core.experiments.trial import Trial
from zsda_core.methods.protocols import (
    Model,
)
from zsda_core.metrics import Metric
from zsda_core.registry import METHODS


@dataclass(frozen=True, eq=False, repr=False)
class Advice:
    """Which method to use at a new site, what to expect of it, and its predictions.

    Attributes
    ----------
    method : str
        The name of the simplest method that is tied with the best.
    chosen : list of str
        The methods that make the predictions: that one alone if the sources show it to be as good
        as any other, and otherwise all that are near the best, averaged.
    metric : Metric
        What the methods were ranked by.
    ranking : DataFrame
        A row for each method, best first: ``method``, ``label``, ``score`` (the mean accuracy from
        0 to 1, or the RMSE, over held-out sources), ``low`` and ``high`` (its 95% interval),
        ``tied`` (with the best) and ``adapts``.
    expected : Range or None
        ``low`` and ``high``, between which four new domains in five should score. None with one
        source, which can say nothing of that.
    findings, warnings : list of str
        The verdict in words, and reasons to doubt it.
    aside : dict
        Why each method that is not ranked is not.
    model : estimator
        The chosen method, or their average, refitted on all the sources.
    predictions : DataFrame or None
        A row for each of the target's, if there is a target.
    evaluation : Evaluation or None
        Those predictions against any labels that the target has, which chose nothing.
    """

    method: str
    metric: Metric
    ranking: pd.DataFrame
    expected: Range | None
    findings: list[str]
    warnings: list[str]
    aside: dict[str, str]
    trials: list[Trial]
    model: Any = None
    predictions: pd.DataFrame | None = None
    evaluation: Evaluation | None = None

    @property
    def chosen(self) -> list[str]:
        return [trial.name for trial in self.trials]

    @property
    def split(self) -> Split:
        return self.trials[0].split

    def __repr__(self) -> str:
        return "\n".join([*self.findings, *self.warnings])

    @classmethod
    def of(cls, contest: Contest, outcomes: Mapping[Trial, Outcome]) -> Self | None:
        """From the methods that have finished, if any has, and with no model yet."""
        ranking = contest.ranking(outcomes)
        if ranking is None:
            return None
        rows = [
            {"method": name, "label": METHODS[name].label, "score": ranking.score(name)}
            | ranking.interval(name)._asdict()
            | {"tied": name in ranking.tied, "adapts": METHODS[name].adapts}
            for name in ranking.order
        ]
        unranked = {
            name: _why_unranked(contest, name, outcomes)
            for name in contest.trials
            if name not in ranking.order
        }
        return cls(
            ranking.simplest,
            contest.metric,
            pd.DataFrame(rows),
            None if contest.has_one_source else ranking.expected,
            findings.findings(contest, ranking),
            findings.warnings(contest, []),
            contest.aside | unranked,
            [candidate(name, contest.split, contest.seed) for name in ranking.chosen],
        )

    def with_models(self, contest: Contest, models: Sequence[Model]) -> Self:
        """Completed by the fitted model of each of ``trials``."""
        split, model = contest.split, average(models)
        if not split.targets:
            return replace(self, model=model)
        return replace(
            self,
            model=model,
            warnings=findings.warnings(contest, unlike_targets(split)),
            predictions=predictions_table(model, split.data, split.targets),
            evaluation=Evaluation.of(model, split.data, split.target_rows),
        )


def _why_unranked(contest: Contest, name: str, outcomes: Mapping[Trial, Outcome]) -> str:
    ended = [outcomes[trial] for trial in contest.trials[name] if trial in outcomes]
    if errors := [outcome["error"] for outcome in ended if "error" in outcome]:
        return f"It could not be fitted on every fold. {errors[0]}"
    if len(ended) < len(contest.folds):
        return "It had not finished."
    if contest.metric.needs == "probabilities":
        return (
            f"The {contest.metric.label} needs its probabilities, and every class in each source."
        )
    return "Its predictions were not finite."


def so_far(contest: Contest, outcomes: Mapping[Trial, Outcome]) -> Advice:
    """The advice from these outcomes. Raises ValueError if no method has got through."""
    if advice := Advice.of(contest, outcomes):
        return advice
    reason = _why_unranked(contest, "linear", outcomes)
    raise ValueError(f"No method can be ranked, not even the linear model. {reason}")


def conclude(contest: Contest, outcomes: Mapping[Trial, Outcome]) -> Advice:
    """The advice from these outcomes, with its choice refitted on all the sources."""
    advice = so_far(contest, outcomes)
    return advice.with_models(contest, [trial.fit() for trial in advice.trials])


def advise(
    data: DomainDataset,
    target: Names = None,
    sources: Names = None,
    *,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Advice:
    """Choose a method for a new site, by holding out whole source domains in turn.

    Parameters
    ----------
    data : DomainDataset
    target : str or list of str, optional
        The domains to predict. Their labels play no part in the choice. By default, those with
        no labels or, failing that, with at most half.
    sources : str or list of str, optional
        By default, all other labelled domains.
    seed : int, default=0
    jobs : int, default=1
        Fits at a time, or -1 for one per core.
    scheduler : str, optional
        A Dask scheduler's address, in place of ``jobs``.

    Returns
    -------
    Advice
    """
    targets = default_targets(data, sources) if target is None else target
    contest = Contest(Split.of(data, targets, sources), seed)
    return conclude(contest, dict(contest.run(jobs, scheduler)))


@dataclass(frozen=True)
class Progress:
    """The advice as it stands after ``done`` of ``total`` methods."""

    advice: Advice | None
    done: int
    total: int


def iter_advice(
    split: Split, kept: MutableMapping[str, Outcome], most_methods: int | None = None
) -> Iterator[Progress]:
    """As ``advise``, yielding after each epoch. With ``most_methods``, only the first compete.

    Each fold's outcome goes into ``kept`` under its trial's key, and is not computed twice.
    """
    contest, outcomes = Contest(split), {}
    entries = list(contest.trials.values())[:most_methods]
    progress = Progress(None, 0, len(entries))
    for done, trials in enumerate(entries, start=1):
        for trial in trials:
            outcome = kept.get(trial.key) or (yield from _score_fold_yielding(trial, progress))
            outcomes[trial] = kept[trial.key] = outcome
        progress = Progress(Advice.of(contest, outcomes), done, len(entries))
        yield progress
    advice, models = so_far(contest, outcomes), []
    for trial in advice.trials:
        models.append((yield from trial.fit_yielding(progress)))
    yield replace(progress, advice=advice.with_models(contest, models))


def _score_fold_yielding(trial: Trial, progress: Progress) -> Generator[Progress, None, Outcome]:
    try:
        model = yield from trial.fit_yielding(progress)
        return outcome_of(trial.evaluate(model))
    except ValueError as error:
        return {"error": str(error)}
