"""Any methods on one split, with tables that grow while they train."""

from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.outcomes import Outcome, evaluation_of
from zsda_core.experiments.paired_verdicts import verdicts
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.workers import iter_trials
from zsda_core.methods.protocols import (
    has_subspace,
)
from zsda_core.metrics import default_metric
from zsda_core.registry import METHODS, get_method
from zsda_core.reproduce.result_tables import Table
from zsda_core.reproduce.study import Slot, Study
from zsda_core.reproduce.summary import summarise
from zsda_core.reproduce.trials import ZERO_SHOT_MEASURES, measure

HELD_OUT = "held-out domains"

_ZERO_SHOT = (
    "These methods saw target labels for about half of the classes, drawn anew in each trial, and "
    "were scored on other rows, by class. Their figures cannot be set against the others'."
)


@dataclass(frozen=True)
class Comparison:
    """The tables so far, and how many fits have ended."""

    tables: list[Table]
    done: int
    total: int


def suited_methods(data: DomainDataset, convolutions: bool = True) -> list[str]:
    """The methods for this task. Those with convolutions need square images."""
    square = data.image_shape is not None and len(set(data.image_shape)) == 1
    return [
        name
        for name, method in METHODS.items()
        if method.supports(data.task) and (not method.convolves or (square and convolutions))
    ]


def iter_comparison(
    split: Split,
    methods: Sequence[str],
    trials: int,
    max_epochs: int | None = None,
    kept: MutableMapping[str, Outcome] | None = None,
) -> Iterator[Comparison]:
    """Fit each method with its default settings in a worker, yielding often meanwhile.

    Methods that see some target labels follow another protocol, and get a table of their own.
    Each fit's outcome goes into ``kept``, and is not computed twice.
    """
    slots = [
        slot
        for seed in range(trials)
        for method in methods
        for slot in _slots(split, method, seed, max_epochs)
    ]
    fits = {slot.candidates[0].key: slot.candidates[0] for slot in slots}
    kept = {} if kept is None else kept
    outcomes = {key: found for key in fits if (found := kept.get(f"compared {key}"))}

    def as_it_stands() -> Comparison:
        tables = _tables(split.data, slots, outcomes) if outcomes else []
        return Comparison(tables, len(outcomes), len(fits))

    so_far = as_it_stands()
    yield so_far
    with closing(iter_trials(_scored, [fits[key] for key in fits if key not in outcomes])) as steps:
        for ended in steps:
            if ended:
                trial, outcome = ended
                if "error" in outcome:
                    raise ValueError(
                        f"{trial.method.label} could not be fitted. {outcome['error']}"
                    )
                outcomes[trial.key] = kept[f"compared {trial.key}"] = outcome
                so_far = as_it_stands()
            yield so_far


def _scored(trial: Trial) -> Outcome:
    model = trial.fit()
    outcome = measure(trial, model)
    if not trial.zero_shot:
        found = evaluation_of(trial, outcome)
        outcome |= {"losses": found.row_losses, "groups": found.groups}
    if has_subspace(model):
        outcome["d"] = model.n_components_
    return outcome


def _slots(split: Split, name: str, seed: int, max_epochs: int | None) -> list[Slot]:
    method = get_method(name)
    if method.sees == "some labels":
        trials = [Trial.of(name, split, seed)]
        return [
            Slot(case, method.label, seed, trials, reads=itemgetter(case))
            for case in ZERO_SHOT_MEASURES
        ]
    params = {"max_epochs": max_epochs} if max_epochs and "epochs" in method.offers else {}
    trial = Trial.of(name, split, seed if method.is_random else 0, params)
    return [Slot(HELD_OUT, method.label, seed, [trial])]


def _tables(data: DomainDataset, slots: list[Slot], outcomes: dict[str, Outcome]) -> list[Table]:
    def lookup(trial: Trial) -> Outcome | None:
        return outcomes.get(trial.key)

    held_out = Study(
        "compare/held-out",
        "Without the held-out labels",
        data.name,
        lambda _: slots,
        "",
        default_metric(data.task).name,
    )
    zero_shot = Study(
        "compare/zero-shot",
        "Target labels for some classes",
        data.name,
        lambda _: slots,
        "Classes",
        with_mean=False,
        notes=[_ZERO_SHOT],
    )
    # During the first trial, each method joins its table as soon as it has a figure.
    scored = {slot.method for slot in slots if lookup(slot.candidates[0])}
    begun = [slot for slot in slots if slot.method in scored]
    tables = []
    for study in (held_out, zero_shot):
        own = [slot for slot in begun if (slot.case == HELD_OUT) == (study is held_out)]
        table = summarise(study, own, lookup)
        ended = [(s.method, outcomes[s.candidates[0].key]) for s in own if s.seed in table.seeds]
        tables.append(_judged(table, ended, data))
    return [table for table in tables if table.measured]


def _judged(table: Table, ended: list[tuple[str, Outcome]], data: DomainDataset) -> Table:
    """With gaps judged over the held-out rows. Seeds cannot judge a method that draws nothing."""
    losses: dict[str, list[np.ndarray]] = {}
    for method, outcome in ended:
        if "losses" in outcome:
            losses.setdefault(method, []).append(outcome["losses"])
    groups = ended[0][1].get("groups") if ended else None
    means = {method: np.mean(trials, axis=0) for method, trials in losses.items()}
    widths = dict.fromkeys(f"{method} kept d = {o['d']}." for method, o in ended if "d" in o)
    once = [c.method for c in table.cells if len(c.values) < len(table.seeds)]
    fitted_once = [f"Fitted once, as they draw nothing: {', '.join(once)}."] if once else []
    return replace(
        table,
        cells=[replace(cell, p_value=None, best=False) for cell in table.cells],
        findings=verdicts(means, default_metric(data.task), groups),
        notes=[*table.notes, *fitted_once, *widths],
    )
