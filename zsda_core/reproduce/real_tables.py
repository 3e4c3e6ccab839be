"""Six real tables: every method, the advice between them, and what a few labels buy."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.contest import Contest, candidate
from zsda_core.experiments.evaluation import Evaluation
from zsda_core.experiments.outcomes import Outcome, kept_losses
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.metrics import ACCURACY, RMSE, Metric
from zsda_core.reproduce.latent_paper import QUICK_EPOCHS
from zsda_core.reproduce.study import Plan, Slot, Study, label

SEEDS = 3
ADVICE = "Advice"
CLASSES = ("heart", "gas", "smartwatch", "vowels")
NUMBERS = ("parkinsons", "school")
LABEL_COUNTS = (0, 1, 5, 10)

_EACH_IN_TURN_BELOW, _FOLDS = 9, 4
_QUICK_METHODS = ("constant", "linear", "centred", "latent-mixed")

_PROTOCOL = (
    "With fewer than nine domains, each is held out in turn; otherwise a quarter at a time. A "
    "score is the mean over the held-out domains, and an RMSE the root of their mean squared error."
)
_DEFAULTS = (
    "One set of defaults serves all six tables. The small network's training, the mixed model's "
    "design and the advice's use of an average were settled after seeing scores on these tables, "
    "which flatters them a little. Which methods to average was chosen on seventeen other tables."
)

Outcomes = Mapping[Trial, Outcome]


def _contests(data: DomainDataset, seed: int, plan: Plan) -> list[Contest]:
    """One for each outer fold, which is its target."""
    n_domains = len(data.domain_names)
    folds = Split.of(data).folds(n_domains if n_domains < _EACH_IN_TURN_BELOW else _FOLDS)
    contests = [Contest(fold, seed) for fold in (folds[:1] if plan.quick else folds)]
    if plan.quick:
        for contest in contests:
            contest.trials = {name: contest.trials[name] for name in _QUICK_METHODS}
    return contests


def _refit(contest: Contest, name: str) -> Trial:
    return replace(candidate(name, contest.split, contest.seed), keeps_outputs=True)


def _pooled(metric: Metric, losses: Iterable[float]) -> float:
    """The score over some held-out domains, in the metric's unit."""
    return metric.scale * metric.from_loss(float(np.mean(list(losses))))


def _method_score(metric: Metric, trials: Sequence[Trial], outcomes: Outcomes) -> float:
    by_domain = (kept_losses(trial, outcomes[trial], metric) for trial in trials)
    return _pooled(metric, (loss for losses in by_domain for loss in losses.values()))


def _average_of(trials: Sequence[Trial], outcomes: Outcomes) -> Evaluation:
    """The predictions from the mean of these trials' outputs."""
    split, data = trials[0].split, trials[0].data
    predicted = np.mean([outcomes[trial]["outputs"] for trial in trials], axis=0)
    if data.task == "classification":
        predicted = np.unique(data.y[split.source_rows])[predicted.argmax(axis=1)]
    return Evaluation(None, data, split.target_rows, predicted)


def _advice_slot(case: str, contests: Sequence[Contest], coverage: bool = False) -> Slot:
    """The score of what each contest's sources chose, or how often their range held."""
    refits = {each: {name: _refit(each, name) for name in each.trials} for each in contests}

    def figure(outcomes: Outcomes) -> float:
        losses, covered = [], []
        for contest in contests:
            ranking, metric = contest.ranking(outcomes), contest.metric
            assert ranking is not None
            average = _average_of([refits[contest][name] for name in ranking.chosen], outcomes)
            low, high = ranking.expected
            for loss in average.domain_losses(metric).values():
                losses.append(loss)
                covered.append(low <= metric.from_loss(loss) <= high)
        return 100 * float(np.mean(covered)) if coverage else _pooled(metric, losses)

    trials = [trial for each in contests for trial in (*refits[each].values(), *each.all_trials)]
    return Slot(case, ADVICE, contests[0].seed, trials, combines=figure)


def _score_slots(names: Sequence[str], plan: Plan, *tables: DomainDataset) -> Iterator[Slot]:
    for seed in plan.seeds(SEEDS):
        for case, data in zip(names, tables, strict=True):
            contests = _contests(data, seed, plan)
            yield _advice_slot(case, contests)
            everywhere = [
                n for n in contests[0].trials if all(n in each.trials for each in contests)
            ]
            for name in (*everywhere, "baseline-mixed"):
                trials = [_refit(contest, name) for contest in contests]
                figure = partial(_method_score, contests[0].metric, trials)
                yield Slot(case, label(name), seed, trials, combines=figure)


def _coverage_slots(plan: Plan, *tables: DomainDataset) -> Iterator[Slot]:
    for seed in plan.seeds(SEEDS):
        contests = [_contests(data, seed, plan) for data in tables]
        for case, of_table in zip(CLASSES + NUMBERS, contests, strict=True):
            yield _advice_slot(case, of_table, coverage=True)
        everything = [contest for of_table in contests for contest in of_table]
        yield _advice_slot("All domains together", everything, coverage=True)


def _rmse_with_labels(trials: Sequence[Trial], place: int, outcomes: Outcomes) -> float:
    losses = [each[place] for trial in trials for each in outcomes[trial]["losses_by_labels"]]
    return _pooled(RMSE, losses)


def _label_slots(plan: Plan, data: DomainDataset) -> Iterator[Slot]:
    names = {name: label(name) for name in ("latent-mixed", "latent")}
    names["baseline-mixed"] = "Small network, plus the labels' mean error"
    for seed in plan.seeds(SEEDS):
        contests = _contests(data, seed, plan)
        for name, title in names.items():
            refits = (candidate(name, contest.split, seed) for contest in contests)
            trials = [replace(refit, revealed=LABEL_COUNTS) for refit in refits]
            if plan.quick:
                trials = [replace(each, params={"max_epochs": QUICK_EPOCHS}) for each in trials]
            for place, count in enumerate(LABEL_COUNTS):
                figure = partial(_rmse_with_labels, trials, place)
                yield Slot(str(count), title, seed, trials, combines=figure)


def _against_hindsight(metric: Metric, means: pd.DataFrame) -> list[str]:
    """How far the advice is behind each table's best method, and the mixed model from its twin."""
    methods = means.drop(columns=ADVICE)
    mixed, twin = means[label("latent-mixed")], means[label("baseline-mixed")]
    if metric.higher_is_better:
        best, unit = methods.max(axis=1), "points"
        behind, gain = best - means[ADVICE], mixed - twin
    else:
        best, unit = methods.min(axis=1), f"% of {metric.label}"
        behind, gain = 100 * (means[ADVICE] / best - 1), 100 * (1 - mixed / twin)

    def listed(gaps: pd.Series) -> str:
        return ", ".join(f"{case} {gap:.1f}" for case, gap in gaps.items())

    return [
        f"The advice is behind the best method in hindsight by a mean of {behind.mean():.1f} "
        f"{unit}: {listed(behind)}.",
        f"The mixed model is ahead of its own network without z by, in {unit}: {listed(gain)}.",
    ]


def _study(name: str, title: str, tables: Sequence[str], slots: Any, **details: Any) -> Study:
    first, *more = (f"table-{table}" for table in tables)
    details = {"case_label": "Table", "more_data": more} | details
    return Study(f"real-tables/{name}", title, first, slots, **details)


def studies(plan: Plan) -> list[Study]:
    advised = "The advice is made afresh for each held-out part, from the other domains alone."
    return [
        _study(
            "classes",
            "Four tables of classes",
            CLASSES,
            partial(_score_slots, CLASSES, plan),
            judge=partial(_against_hindsight, ACCURACY),
            notes=[
                _PROTOCOL,
                advised,
                "Every speaker in vowels says each vowel exactly twice. Optimal transport assumes "
                "such equal shares, and gains much from them.",
                "CAPLS is meant for embeddings, and only gas has enough features for it.",
                _DEFAULTS,
            ],
        ),
        _study(
            "numbers",
            "Two tables of numbers",
            NUMBERS,
            partial(_score_slots, NUMBERS, plan),
            metric="rmse",
            with_mean=False,
            judge=partial(_against_hindsight, RMSE),
            notes=[_PROTOCOL, advised, _DEFAULTS],
        ),
        _study(
            "coverage",
            "How often the advice's 80% range held",
            CLASSES + NUMBERS,
            partial(_coverage_slots, plan),
            metric="coverage",
            with_mean=False,
            notes=["Heart has four domains and gas eight, so their shares are rough."],
        ),
        _study(
            "labels",
            "Parkinson's, with a few labels of each new person",
            ["parkinsons"],
            partial(_label_slots, plan),
            metric="rmse",
            case_label="Labels",
            with_mean=False,
            notes=[
                "These scores use target labels. Ten random rows of each person are set aside to "
                "supply them, and all scores are on the other rows. The labels come from all "
                "through a person's six months, which is easier than forecasting."
            ],
        ),
    ]
