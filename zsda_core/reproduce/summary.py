"""From a study's finished trials to its table: choice of settings, means, tests and findings."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from zsda_core.experiments.outcomes import Outcome, kept_score
from zsda_core.experiments.trial import Trial
from zsda_core.metrics import (
    METRICS,
    default_metric,
)
from zsda_core.reproduce.result_tables import MEAN, Cell, Table
from zsda_core.reproduce.study import Slot, Study, label

LEVEL = 0.05

_SPREADS = {
    "deviation": "standard deviation over trials",
    "error": "standard error over trials",
    "error over parts": "standard error over the tasks",
}

Lookup = Callable[[Trial], Outcome | None]


def summarise(study: Study, slots: Sequence[Slot], lookup: Lookup) -> Table:
    """The study's table, from those seeds whose trials have all ended.

    Leaving out a half-finished seed keeps every comparison paired.
    """
    unfinished = {slot.seed for slot in slots if not all(map(lookup, slot.candidates))}
    slots = [slot for slot in slots if slot.seed not in unfinished]
    table = Table(
        study.id,
        study.title,
        study.metric,
        study.case_label,
        cells=_beside_printed([], study),
        chart=study.chart,
        quoted=list(study.quoted),
        notes=list(study.notes),
    )
    if not slots:
        return table
    picks = [_pick(slot, lookup) for slot in slots]
    figures = _figures(study, slots, picks)
    cells = _cells(study, figures)
    means = figures.pivot_table("value", "case", "method", sort=False)
    return replace(
        table,
        cells=_beside_printed(cells, study),
        spread=_SPREADS[study.spread] if any(c.spread is not None for c in cells) else "",
        findings=study.judge(means) if study.judge else _findings(study, figures),
        posteriors=_posteriors(slots, picks) if study.chart == "posteriors" else [],
        seeds=sorted({slot.seed for slot in slots}),
        settings=_settings(slots),
        versions=_gathered([outcome.get("versions", {}) for _, outcome in picks]),
    )


def paired_p_value(first: Any, second: Any) -> float | None:
    """Of a two-sided paired t-test; None for a single pair."""
    gaps = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    if len(gaps) < 2:
        return None
    if np.allclose(gaps, gaps[0], rtol=0, atol=1e-9):
        return float(abs(gaps[0]) < 1e-9)
    return float(stats.ttest_rel(first, second).pvalue)


def check_validated(outcome: Outcome) -> None:
    """Raise ValueError if this outcome has no validation score to be chosen by."""
    if np.isnan(outcome["validation"]):
        raise ValueError(
            "No source row could be kept for validation, so no setting can be chosen. The sources "
            "have too few rows, or too few groups (--group-column)."
        )


def _pick(slot: Slot, lookup: Lookup) -> tuple[Trial, Outcome]:
    """The candidate that does best on source validation; the first of any that tie."""
    ended = [(trial, outcome) for trial in slot.candidates if (outcome := lookup(trial))]
    if slot.combines:
        # The trial stands for the slot's fits: one that changes with the seed, if any does.
        trial, outcome = max(ended, key=lambda pair: pair[0].method.is_random)
        return trial, outcome | {"combined": slot.combines(dict(ended))}
    if len(ended) == 1:
        return ended[0]
    for _, outcome in ended:
        check_validated(outcome)
    best = max if default_metric(slot.candidates[0].data.task).higher_is_better else min
    return best(ended, key=lambda pair: pair[1]["validation"])


def _figures(
    study: Study, slots: Sequence[Slot], picks: list[tuple[Trial, Outcome]]
) -> pd.DataFrame:
    """A row per slot."""
    return pd.DataFrame(
        {
            "case": slot.case,
            "method": slot.method,
            "part": slot.part,
            "seed": slot.seed,
            "fit": trial.key,
            "is_random": trial.method.is_random,
            "value": _figure(study, slot, trial, outcome),
            "chosen": ", ".join(
                f"{name}={value}"
                for name, value in trial.params.items()
                if not slot.combines
                and any(other.params[name] != value for other in slot.candidates)
            ),
        }
        for slot, (trial, outcome) in zip(slots, picks, strict=True)
    )


def _figure(study: Study, slot: Slot, trial: Trial, outcome: Outcome) -> float:
    if slot.combines:
        return float(outcome["combined"])
    return slot.reads(outcome) if slot.reads else kept_score(trial, outcome, METRICS[study.metric])


def _cells(study: Study, figures: pd.DataFrame) -> list[Cell]:
    cases = dict(list(figures.groupby("case", sort=False)))
    # A mean over fewer cases than the paper's would not be comparable with it.
    if (
        study.with_mean
        and len(cases) > 1
        and not _cases_not_run(study, figures)
        and MEAN not in cases
    ):
        in_every_case = figures.groupby("method")["case"].transform("nunique") == len(cases)
        cases[MEAN] = figures[in_every_case].assign(chosen="")
    return [cell for case, rows in cases.items() for cell in _case_cells(study, str(case), rows)]


def _cases_not_run(study: Study, figures: pd.DataFrame) -> set[str]:
    return {case for row in study.printed.values() for case in row} - {MEAN, *figures["case"]}


def _by_seed(figures: pd.DataFrame) -> pd.DataFrame:
    """Seeds down, methods across."""
    return figures.pivot_table("value", index="seed", columns="method", sort=False).sort_index()


def _case_cells(study: Study, case: str, figures: pd.DataFrame) -> list[Cell]:
    by_seed = _by_seed(figures)
    means = by_seed.mean()
    leader = (study.direction * means).idxmax()
    ranked = study.metric in METRICS and len(means) > 1
    # A method that draws nothing is one fit, however many seeds share it.
    fits = figures.drop_duplicates(["case", "method", "part", "fit"])
    once = {name for name, rows in fits.groupby("method") if rows["seed"].nunique() == 1}
    p_values = {
        method: paired_p_value(by_seed[method], by_seed[leader])
        for method in means.index.drop(leader)
        if ranked and not {method, leader} <= once
    }
    behind = (means - means[leader]).abs().round(9)
    level = {name for name, p in p_values.items() if (p or 0) >= LEVEL}
    # Where there is no test, a method is marked if it does as well as one that is.
    reach = max((behind[name] for name in level), default=0)
    level |= {name for name in means.index if p_values.get(name) is None and behind[name] <= reach}
    cells = []
    for method, rows in figures.groupby("method", sort=False):
        p_value, values = p_values.get(method), by_seed[method].round(4).tolist()
        cells.append(
            Cell(
                case,
                str(method),
                mean=round(float(means[method]), 4),
                spread=_spread(study, fits[fits["method"] == method] if method in once else rows),
                values=values[:1] if method in once else values,
                chosen=[f"{n} × {text}" for text, n in Counter(rows["chosen"]).items() if text],
                p_value=None if p_value is None else round(p_value, 6),
                best=bool(ranked and method in level),
            )
        )
    return cells


def _spread(study: Study, figures: pd.DataFrame) -> float | None:
    over = "part" if study.spread == "error over parts" else "seed"
    values = figures.groupby(over)["value"].mean()
    if len(values) < 2:
        return None
    return round(float(values.std() if study.spread == "deviation" else values.sem()), 4)


def _beside_printed(cells: list[Cell], study: Study) -> list[Cell]:
    """Our cells and the paper's, joined, with the paper's order of cases and the mean last."""
    joined = {(cell.case, cell.method): cell for cell in cells}
    printed = {label(method): row for method, row in study.printed.items()} | study.quoted
    for method, row in printed.items():
        for case, (mean, spread) in row.items():
            ours = joined.get((case, method), Cell(case, method))
            joined[case, method] = replace(ours, paper=mean, paper_spread=spread)
    order = [*next(iter(printed.values()), {}), *(case for case, _ in joined)]
    rank = {case: number for number, case in enumerate(dict.fromkeys(order))}
    return sorted(joined.values(), key=lambda cell: (cell.case == MEAN, rank[cell.case]))


def _findings(study: Study, figures: pd.DataFrame) -> list[str]:
    """Whether the method that should lead does so, on its mean over the cases."""
    if study.claim is None:
        return []
    by_seed = _by_seed(figures[figures["case"].str.endswith(study.judged_on)])
    verdicts: dict[str, list[str]] = {}
    for rival in by_seed.columns.drop(study.claim):
        gap = float((by_seed[study.claim] - by_seed[rival]).mean())
        lead = round(study.direction * gap, 2)
        p_value = paired_p_value(by_seed[study.claim], by_seed[rival])
        if lead <= 0:
            verdict = "The advantage does not appear here: {} is no better than {}."
        elif p_value is None and figures["is_random"].any():
            verdict = "One trial cannot tell a lead from chance: in it, {} is ahead of {}."
        elif p_value is not None and p_value >= LEVEL:
            verdict = "The advantage is within the noise here: {} is not clearly ahead of {}."
        else:
            verdict = "{} is ahead of {}."
        test = "" if p_value is None else f", p = {p_value:.3f}".replace("= 0.000", "< 0.001")
        verdicts.setdefault(verdict, []).append(f"{rival} ({gap:+.2f}{test})")
    found = [verdict.format(study.claim, ", ".join(rivals)) for verdict, rivals in verdicts.items()]
    if not_run := _cases_not_run(study, figures):
        found.append(f"That leaves out {len(not_run)} of the paper's cases, which were not run.")
    return found


def _posteriors(slots: Sequence[Slot], picks: list[tuple[Trial, Outcome]]) -> list[dict[str, Any]]:
    """Those of the first seed: each fit has axes of its own, so they cannot be averaged."""
    return [
        {"case": slot.case, **outcome["posteriors"]}
        for slot, (_, outcome) in zip(slots, picks, strict=True)
        if slot.seed == slots[0].seed
    ]


def _settings(slots: Sequence[Slot]) -> dict[str, dict[str, list[Any]]]:
    """For each method, the values that each parameter was set to."""
    params: dict[str, list[dict[str, Any]]] = {}
    for slot in slots:
        for trial in slot.candidates:
            params.setdefault(trial.method.label, []).append(trial.params)
    return {method: _gathered(listed) for method, listed in params.items()}


def _gathered(records: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """The distinct values under each key."""
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: sorted({record[key] for record in records if key in record}) for key in keys}
