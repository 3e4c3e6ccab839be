"""``advise``: rank the methods on held-out sources, refit the best, and predict the target."""

from collections.abc import Generator, Iterable, Iterator, MutableMapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.experiments.advice import findings
from zsda_core.experiments.advice.advised import advised_model
from zsda_core.experiments.advice.contest import Contest, refit, score_fold
from zsda_core.experiments.advice.ranking import Range, expected_range, interval
from zsda_core.experiments.advice.standings import Standings
from zsda_core.experiments.evaluation import Evaluation, as_text
from zsda_core.experiments.exports import predictions_table
from zsda_core.experiments.later_rows import prediction_warnings
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.split import Split, default_targets
from zsda_core.experiments.workers import iter_trials, run_trials
from zsda_core.metrics import Metric, class_scores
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
        as any other, and otherwise those that are near the best, averaged.
    metric : Metric
        What the methods were ranked by.
    ranking : DataFrame
        A row for each method, best first: ``method``, ``label``, ``score`` (over held-out sources;
        a share runs from 0 to 1), ``low`` and ``high`` (its 95% interval), ``tied`` (with the best)
        and ``adapts``.
    score, interval : float, Range
        The same for ``model``, which is cross-validated as itself.
    expected : Range or None
        ``low`` and ``high``, between which four new domains in five should score. None unless two
        sources can be held out and scored.
    recalls : Series or None
        For each class, the share of its held-out rows that ``model`` finds.
    validation : str
        How the sources were held out: "domains", "between", "forward", "backward" or "rows".
    findings, warnings : list of str
        The verdict in words, and reasons to doubt it.
    aside : dict
        Why each method that is not ranked is not.
    options : dict
        The keyword arguments with which ``advise`` gives this advice again.
    model : estimator
        The chosen ``models``, refitted on all the sources, averaged and calibrated.
    predictions : DataFrame or None
        A row for each of the target's, with ``low`` and ``high`` or each class's probability.
    evaluation : Evaluation or None
        Those predictions against any labels of the target that the model did not use.
    """

    method: str
    chosen: list[str]
    metric: Metric
    ranking: pd.DataFrame
    score: float
    interval: Range
    expected: Range | None
    recalls: pd.Series | None
    validation: str
    findings: list[str]
    warnings: list[str]
    aside: dict[str, str]
    split: Split
    options: dict[str, Any]
    model: Any = None
    predictions: pd.DataFrame | None = None
    evaluation: Evaluation | None = None

    @property
    def recall_table(self) -> pd.DataFrame | None:
        """``recalls``, beside the target's own if it has labels to score."""
        if self.recalls is None:
            return None
        columns = {"held-out sources": self.recalls}
        if self.evaluation and self.evaluation.score is not None:
            columns["target"] = class_scores(*map(as_text, self.evaluation.labelled_pairs))[
                "accuracy"
            ]
        return pd.DataFrame(columns)

    def __repr__(self) -> str:
        return "\n".join([*self.findings, *self.warnings])

    @classmethod
    def of(cls, standings: Standings) -> Self:
        """From the methods that have finished, and with no model yet."""
        contest, ranking = standings.contest, standings.ranking()
        metric, held_out, entries = contest.metric, contest.held_out, standings.entries
        rows = [
            {"method": name, "label": entries[name].label, "score": ranking.score(name)}
            | interval(metric, ranking.losses[name])._asdict()
            | {"tied": name in ranking.tied, "adapts": METHODS[entries[name].method].adapts}
            for name in ranking.order
        ]
        assessed, expected = standings.assess(ranking.chosen), None
        are_sites = contest.folds.kind != "rows" and not held_out.is_pooled
        if are_sites and len(held_out.scored_domains) > 1:
            expected = expected_range(metric, assessed.losses)
        ranked = [name for name in contest.trials if name in entries]
        return cls(
            ranking.simplest,
            ranking.chosen,
            metric,
            pd.DataFrame(rows),
            metric.from_loss(assessed.losses.mean()),
            interval(metric, assessed.losses),
            expected,
            assessed.recalls,
            contest.folds.kind,
            findings.findings(standings, ranking, expected),
            findings.warnings(contest),
            standings.aside,
            contest.split,
            contest.options | ({} if ranked == list(contest.trials) else {"methods": ranked}),
        )

    def with_model(self, model: Any) -> Self:
        data, targets = self.split.data, self.split.targets
        model.card_ |= {
            "method": " + ".join(self.chosen),
            "metric": self.metric.name,
            "score": self.score,
            "expected": self.expected and self.expected._asdict(),
            "validation": self.validation,
        }
        if not targets:
            return replace(self, model=model)
        return replace(
            self,
            model=model,
            warnings=[*self.warnings, *prediction_warnings(model, data, targets)],
            predictions=predictions_table(model, data, targets),
            evaluation=Evaluation.of(model, data, self.split.target_rows),
        )


def advise(
    data: DomainDataset,
    target: Names = None,
    sources: Names = None,
    *,
    metric: str | None = None,
    ordered: bool | None = None,
    use_labels: bool | int | None = None,
    methods: Iterable[str] | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Advice:
    """Choose a method for a new site, by holding out whole source domains in turn.

    Parameters
    ----------
    data : DomainDataset
    target : str or list of str, optional
        The domains to predict. By default, those with no labels or, failing that, with at most
        half. If there is none, the advice is for a site yet to come.
    sources : str or list of str, optional
        By default, all other labelled domains.
    metric : str, optional
        "accuracy", "balanced_accuracy", "auroc", "average_precision" or "log_loss"; or "rmse" or
        "mae". By default the first, or balanced accuracy if a class is rare; for numbers, RMSE.
    ordered : bool, optional
        Whether the domains follow one another in time. By default, if they are named as years,
        dates or periods.
    use_labels : bool or int, optional
        Whether the final model uses each target's labels, or how many at most. They never choose
        the method. By default, it uses them if at least half of the target's rows lack one.
    methods : list of str, optional
        Those that compete. By default, all that suit the data.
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
    contest = Contest(Split.of(data, targets, sources), seed, metric, ordered, use_labels, methods)
    standings = Standings(contest)
    with closing(run_trials(score_fold, contest.all_trials, jobs, scheduler)) as ended:
        for trial, outcome in ended:
            standings.add(trial, outcome)
    return conclude(standings, jobs)


def conclude(standings: Standings, jobs: int = 1) -> Advice:
    """The advice from the methods that have finished, with its choice refitted."""
    *_, advice = filter(None, _iter_conclusion(standings, jobs))
    return advice


def _iter_conclusion(standings: Standings, jobs: int) -> Generator[Advice | None, None, None]:
    """None at each chance to stop, and then the advice. If a refit fails, it chooses again."""
    while True:
        advice = Advice.of(standings)
        trials = [standings.contest.refits[standings.entries[n].method] for n in advice.chosen]
        if not (missing := [trial for trial in trials if trial not in standings.outcomes]):
            models = [standings.outcomes[trial]["model"] for trial in trials]
            yield advice.with_model(advised_model(standings, advice.chosen, models))
            return
        with closing(iter_trials(refit, missing, jobs)) as ended:
            for each in ended:
                if each:
                    standings.add(*each)
                yield None


@dataclass(frozen=True)
class Progress:
    """The advice as it stands after ``done`` of ``total`` methods."""

    advice: Advice | None
    done: int
    total: int
    seconds_left: float | None = None


def iter_advice(
    contest: Contest, kept: MutableMapping[str, Outcome], most_methods: int | None = None
) -> Iterator[Progress]:
    """As ``advise``, yielding at each chance to stop. Only the first ``most_methods`` compete.

    Each fold's outcome goes into ``kept`` under its trial's key, and is not computed twice.
    """
    standings, names = Standings(contest), list(contest.trials)[:most_methods]
    progress = Progress(None, 0, len(names))
    for done, name in enumerate(names, start=1):
        for trial in contest.trials[name]:
            if outcome := kept.get(trial.key):
                standings.add(trial, outcome)
        with closing(iter_trials(score_fold, standings.waiting([name]))) as ended:
            for each in ended:
                if each:
                    standings.add(*each)
                    kept[each[0].key] = each[1]
                    progress = replace(progress, seconds_left=standings.seconds_left(names))
                yield progress
        advice = Advice.of(standings) if standings.entries else None
        yield (progress := replace(progress, advice=advice, done=done))
    for advice in _iter_conclusion(standings, jobs=1):
        yield progress if advice is None else Progress(advice, len(names), len(names))
