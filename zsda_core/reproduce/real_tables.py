"""Ten real tables: every method, the advice between them, and whether its promises held."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.contest import Contest
from zsda_core.experiments.advice.held_out import HeldOut
from zsda_core.experiments.advice.ranking import LABELS_MEAN, Range, expected_range
from zsda_core.experiments.advice.standings import Standings
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.metrics import ACCURACY, RMSE, Metric
from zsda_core.reproduce.study import Plan, Slot, Study, label

SEEDS = 1
ADVICE = "Advice"
CLASSES = ("heart", "gas", "smartwatch", "vowels", "contraception")
NUMBERS = ("parkinsons", "school", "gapminder", "ames")
N_LABELS = 5

_EACH_IN_TURN_BELOW, _FOLDS, _LAST_PERIODS = 9, 4, 3
_QUICK_METHODS = ("constant", "linear", "centred", "latent-mixed")

_PROTOCOL = (
    "With fewer than nine domains, each is held out in turn; otherwise a quarter at a time; and of "
    "gapminder, the last three periods. The advice is made afresh each time, from the other "
    "domains alone. A score is the mean over the held-out domains, and an RMSE the root of their "
    "mean squared error."
)
_DEFAULTS = (
    "One set of defaults serves all ten tables. Some were settled after seeing scores on heart, "
    "gas, smartwatch, vowels, parkinsons and school, which flatters those a little: the small "
    "network's training, the start of the latent model's training, the mixed model's design, the "
    "advice's use of an average, when calibration may move a border (heart), and slopes from a "
    "target's labels (parkinsons). That networks leave columns of 0 and 1 unscaled was chosen on "
    "the sources' validation rows, after a poor score on ames."
)

Outcomes = Mapping[Trial, Outcome]


class _Part:
    """Some domains as the target of a contest, and what the stored fits predict for them."""

    def __init__(self, contest: Contest) -> None:
        self.contest, self.metric, self._standings = contest, contest.metric, Standings(contest)
        self.target = HeldOut(
            [contest.split], contest.classes, contest.metric, contest.n_labels, contest.seed
        )
        self.refits = contest.refits | {
            "baseline-mixed": contest.trial("baseline-mixed", contest.split)
        }

    def standings(self, outcomes: Outcomes) -> Standings:
        for trial in self.contest.all_trials:
            if trial not in self._standings.outcomes:
                self._standings.add(trial, outcomes[trial])
        return self._standings

    def alone(self, method: str, outcomes: Outcomes) -> np.ndarray:
        """A method's own predictions, as ``zsda run`` gives them."""
        outputs = self.target.outputs([self.refits[method]], outcomes)[self.target.scored]
        return outputs[:, 0] if self.contest.classes is None else outputs.argmax(axis=1)

    def advised(self, names: Sequence[str] | None, outcomes: Outcomes) -> tuple[np.ndarray, ...]:
        """What the advice hands over if it chooses these, or if it is left to choose."""
        standings, members = self.standings(outcomes), []
        names = names or standings.ranking().chosen
        for entry in (standings.entries[name] for name in names):
            outputs = self.target.outputs([self.refits[entry.method]], outcomes, entry.infers)
            if entry.shrinkage:
                outputs = self.target.with_offsets(outputs, entry.shrinkage)
            members.append(outputs[self.target.scored])
        return standings.assess(names).calibration.apply(np.mean(members, axis=0))

    def expected(self, outcomes: Outcomes) -> Range:
        standings = self.standings(outcomes)
        return expected_range(self.metric, standings.assess(standings.ranking().chosen).losses)


# Each gives one value for each of a part's held-out domains.
Measure = Callable[[_Part, Outcomes], pd.Series]


def _losses_alone(method: str, part: _Part, outcomes: Outcomes) -> pd.Series:
    return part.target.losses(part.alone(method, outcomes))


def _losses(names: Sequence[str] | None, part: _Part, outcomes: Outcomes) -> pd.Series:
    return part.target.losses(part.advised(names, outcomes)[0])


def _score_in_range(part: _Part, outcomes: Outcomes) -> pd.Series:
    scores = _losses(None, part, outcomes).map(part.metric.from_loss)
    return scores.between(*part.expected(outcomes))


def _rows_in_range(part: _Part, outcomes: Outcomes) -> pd.Series:
    low, high = part.advised(None, outcomes)[1].T
    domains = part.target.domains[part.target.scored]
    return pd.Series(part.target.truth).between(low, high).groupby(domains).mean()


def _recalls(code: int, method: str | None, part: _Part, outcomes: Outcomes) -> pd.Series:
    predicted = part.alone(method, outcomes) if method else part.advised(None, outcomes)[0]
    of_class = part.target.truth == code
    return pd.Series(predicted[of_class] == code).groupby(part.target.domains[of_class]).mean()


def splits_of(data: DomainDataset) -> list[Split]:
    """As ``_PROTOCOL`` says."""
    names = data.domain_names
    if data.name == "gapminder":
        return [Split.of(data, sorted(names)[-_LAST_PERIODS:])]
    return Split.of(data).folds(len(names) if len(names) < _EACH_IN_TURN_BELOW else _FOLDS)


def _parts(data: DomainDataset, seed: int, plan: Plan, **options: Any) -> list[_Part]:
    methods = _QUICK_METHODS if plan.quick else None
    splits = splits_of(data)[:1] if plan.quick else splits_of(data)
    return [_Part(Contest(split, seed, methods=methods, **options)) for split in splits]


def _slot(
    case: str,
    column: str,
    parts: Sequence[_Part],
    measure: Measure,
    metric: Metric | None = None,
    alone: str | None = None,
) -> Slot:
    """The mean of ``measure`` over the held-out domains: a score by ``metric``, or a percentage."""

    def figure(outcomes: Outcomes) -> float:
        mean = float(pd.concat([measure(part, outcomes) for part in parts]).mean())
        return metric.scale * metric.from_loss(mean) if metric else 100 * mean

    trials = [trial for part in parts for trial in _needed(part, alone)]
    return Slot(case, column, parts[0].contest.seed, trials, combines=figure)


def _needed(part: _Part, alone: str | None = None) -> list[Trial]:
    contest = part.contest
    return [part.refits[alone]] if alone else [*contest.refits.values(), *contest.all_trials]


def _score_slots(names: Sequence[str], plan: Plan, *tables: DomainDataset) -> Iterator[Slot]:
    for seed in plan.seeds(SEEDS):
        for case, data in zip(names, tables, strict=True):
            parts = _parts(data, seed, plan)
            metric = parts[0].metric
            yield _slot(case, ADVICE, parts, partial(_losses, None), metric)
            for name in parts[0].refits:
                if all(name in part.refits for part in parts):
                    measure = partial(_losses_alone, name)
                    yield _slot(case, label(name), parts, measure, metric, alone=name)


def _rare_slots(plan: Plan, data: DomainDataset) -> Iterator[Slot]:
    for seed in plan.seeds(SEEDS):
        parts = _parts(data, seed, plan)
        case, metric, plain = "Balanced accuracy", parts[0].metric, "Linear model, threshold 0.5"
        yield _slot(case, ADVICE, parts, partial(_losses, None), metric)
        yield _slot(case, plain, parts, partial(_losses_alone, "linear"), metric)
        for name in parts[0].contest.trials:
            yield _slot(case, label(name), parts, partial(_losses, [name]), metric)
        for case, code in {"Mines found": 1, "Others cleared": 0}.items():
            yield _slot(case, ADVICE, parts, partial(_recalls, code, None))
            yield _slot(case, plain, parts, partial(_recalls, code, "linear"))


def _coverage_slots(names: Sequence[str], plan: Plan, *tables: DomainDataset) -> Iterator[Slot]:
    for seed in plan.seeds(SEEDS):
        cases = {n: _parts(data, seed, plan) for n, data in zip(names, tables, strict=True)}
        cases["All domains together"] = [part for parts in cases.values() for part in parts]
        for case, parts in cases.items():
            yield _slot(case, "A domain's score", parts, _score_in_range)
            if of_numbers := [part for part in parts if part.contest.classes is None]:
                yield _slot(case, "A row's number", of_numbers, _rows_in_range)


def _time_slots(plan: Plan, data: DomainDataset) -> Iterator[Slot]:
    def end(part: _Part, place: int, outcomes: Outcomes) -> float:
        return part.expected(outcomes)[place]

    def score(part: _Part, period: str, outcomes: Outcomes) -> float:
        return RMSE.from_loss(_losses(None, part, outcomes)[period])

    for seed in plan.seeds(SEEDS):
        for column, ordered in {ADVICE: None, "Advice, with --no-ordered": False}.items():
            (part,) = _parts(data, seed, plan, ordered=ordered)
            figures = {"Promised, from": partial(end, part, 0), "to": partial(end, part, 1)}
            figures |= {name: partial(score, part, name) for name in part.contest.split.targets}
            for case, figure in figures.items():
                yield Slot(case, column, seed, _needed(part), combines=figure)


def _label_slots(names: Sequence[str], plan: Plan, *tables: DomainDataset) -> Iterator[Slot]:
    columns: dict[str, Any] = {ADVICE: None, "The labels' mean": [LABELS_MEAN]}
    columns |= {label(name): [name] for name in ("constant", "linear", "centred", "latent-mixed")}
    for seed in plan.seeds(SEEDS):
        for case, data in zip(names, tables, strict=True):
            parts = _parts(data, seed, plan, use_labels=N_LABELS)
            for column, chosen in columns.items():
                yield _slot(case, column, parts, partial(_losses, chosen), RMSE)
            without = partial(_losses_alone, "linear")
            yield _slot(case, "Linear model, no labels", parts, without, RMSE)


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
    usual: dict[str, Any] = {"case_label": "Table", "more_data": more, "with_mean": False}
    return Study(f"real-tables/{name}", title, first, slots, **usual | details)


def studies(plan: Plan) -> list[Study]:
    every_table, labelled = (*CLASSES, "landmine", *NUMBERS), ("parkinsons", "school")
    return [
        _study(
            "classes",
            "Five tables of classes",
            CLASSES,
            partial(_score_slots, CLASSES, plan),
            with_mean=True,
            judge=partial(_against_hindsight, ACCURACY),
            notes=[
                _PROTOCOL,
                "Every speaker in vowels says each vowel exactly twice. Optimal transport assumes "
                "such equal shares, and gains much from them.",
                "CAPLS is meant for embeddings, and only gas has enough features for it.",
                _DEFAULTS,
            ],
        ),
        _study(
            "numbers",
            "Four tables of numbers",
            NUMBERS,
            partial(_score_slots, NUMBERS, plan),
            metric="rmse",
            judge=partial(_against_hindsight, RMSE),
            notes=[_PROTOCOL, _DEFAULTS],
        ),
        _study(
            "rare",
            "Landmine, where 6% of the rows are mines",
            ["landmine"],
            partial(_rare_slots, plan),
            metric="share",
            case_label="Figure",
            notes=[
                "Means over the fields, a quarter of which are held out at a time. Unless it says "
                "otherwise, each method has a threshold from its predictions out of domain."
            ],
        ),
        _study(
            "coverage",
            "How often the advice's 80% ranges held",
            every_table,
            partial(_coverage_slots, every_table, plan),
            metric="coverage",
            notes=["Gapminder has three held-out domains, heart four and gas eight: rough shares."],
        ),
        _study(
            "time",
            "Gapminder's last three periods, from the nine before",
            ["gapminder"],
            partial(_time_slots, plan),
            metric="range",
            case_label="Figure",
            notes=[
                "With --no-ordered, the folds learn from periods after those that they predict."
            ],
        ),
        _study(
            "labels",
            "With five labels of each new domain",
            labelled,
            partial(_label_slots, labelled, plan),
            metric="rmse",
            notes=[
                "Five random rows of each held-out domain give their labels, and all scores are on "
                "the other rows. The labels' mean reads no feature at all. The other methods get "
                "the labels as they do in the advice. Parkinson's labels come "
                "from all through a person's six months, which is easier than forecasting."
            ],
        ),
    ]
