"""Kumagai and Iwata's experiments (section 4): Table 1 and Figures 3 to 5."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.inspection.latent_space import order_along_axis
from zsda_core.reproduce.study import Plan, Slot, Study, each_left_out, label

TRIALS = 10
METHODS = ("latent", "baseline", "ccsa", "crossgrad")
QUICK_EPOCHS = 20

_LATENT_SIZES = range(2, 11)
_SCHOOL_SHARES = (10, 15, 25, 50)
_FIGURE_3_ANGLES = ("0°", "30°", "45°", "75°")

# Section 4.3, and a part of it in which each method has the same number of candidates.
_GRIDS: dict[str, dict[str, dict[str, Sequence[Any]]]] = {
    "paper": {
        "latent": {"n_latent": _LATENT_SIZES},
        "ccsa": {"gamma": [0.01, 0.1, 0.25, 0.5]},
        "crossgrad": {"alpha": [0.1, 0.25, 0.5, 0.75, 0.9], "epsilon": [0.5, 1.0, 2.0, 2.5]},
    },
    "small": {
        "latent": {"n_latent": [2, 6]},
        "ccsa": {"gamma": [0.01, 0.25]},
        "crossgrad": {"alpha": [0.1, 0.5], "epsilon": [1.0]},
    },
}

# The paper's name for each device, and a word that only its name in N-BaIoT holds.
_DEVICES = {
    "D-Doorbell": "Danmini",
    "Thermostat": "Ecobee",
    "E-Doorbell": "Ennio",
    "Baby monitor": "Philips",
    "737-sec camera": "737E",
    "838-sec camera": "838",
    "Webcam": "Samsung",
    "1002-sec camera": "1002",
}

TURNED_COPIES = (
    "MNIST-r turns the same 1,000 digits six times, so the held-out images are turned copies of "
    "training images."
)


@dataclass(frozen=True)
class SetUp:
    """A data set, its splits for a seed, and the settings that all methods share on it."""

    name: str
    title: str
    data: str
    case_label: str
    splits: Callable[[DomainDataset, int], list[Split]]
    params: dict[str, Any]
    notes: Sequence[str] = ()
    metric: str = "accuracy"

    def study(self, experiment: str, slots: Any, **details: Any) -> Study:
        """A study of this set-up; ``details`` are further fields of ``Study``."""
        study = Study(f"{experiment}/{self.name}", self.title, self.data, slots, self.case_label)
        return replace(replace(study, metric=self.metric, notes=self.notes), **details)

    def each_split(self, data: DomainDataset, plan: Plan) -> Iterator[tuple[int, Split]]:
        for seed in plan.seeds(TRIALS):
            for split in plan.some(self.splits(data, seed)):
                yield seed, split

    def slots(self, data: DomainDataset, plan: Plan, methods: Sequence[str]) -> Iterator[Slot]:
        """Each method on each split, with its grid of candidates."""
        for seed, split in self.each_split(data, plan):
            for method in methods:
                trials = candidates(split, method, seed, plan, **self.params)
                yield Slot(split.name, label(method), seed, trials)


def candidates(split: Split, method: str, seed: int, plan: Plan, **params: Any) -> list[Trial]:
    """A network's trials over the plan's grid. ``params`` hold in all of them."""
    grid = {k: list(v) for k, v in _GRIDS[plan.grid].get(method, {}).items() if k not in params}
    settings = list(ParameterGrid(grid))
    if plan.quick:
        settings, params = settings[:1], params | {"max_epochs": QUICK_EPOCHS}
    return [Trial.of(method, split, seed, params | setting) for setting in settings]


def angles(data: DomainDataset, seed: int) -> list[Split]:
    return [replace(split, name=f"{split.name}°") for split in each_left_out(data)]


def _devices(data: DomainDataset, seed: int) -> list[Split]:
    """Each of Table 1's eight devices, with the other seven as sources."""
    domains = {}
    for device, word in _DEVICES.items():
        matches = [name for name in data.domain_names if word.lower() in name.lower()]
        if len(matches) != 1:
            raise ValueError(f"N-BaIoT must have one device with {word!r} in its name.")
        domains[device] = matches[0]
    return [
        Split.of(data, domain, [other for other in domains.values() if other != domain], device)
        for device, domain in domains.items()
    ]


def _school_shares(data: DomainDataset, seed: int) -> list[Split]:
    """For each share, a fresh draw of source schools; all other schools are held out."""
    splits = []
    for share in _SCHOOL_SHARES:
        schools = np.random.default_rng([seed, share]).permutation(data.domain_names).tolist()
        n_sources = round(len(schools) * share / 100)
        splits.append(Split.of(data, schools[n_sources:], schools[:n_sources], f"{share}%"))
    return splits


MNIST_R = SetUp(
    "mnist-r",
    "MNIST-r",
    "mnist-r",
    "Held out",
    angles,
    {"n_hidden": 100, "preprocessing": "none", "max_epochs": 300},
    [TURNED_COPIES],
)
_IOT = SetUp(
    "iot",
    "IoT (N-BaIoT)",
    "n-baiot",
    "Held out",
    _devices,
    {"n_hidden": 50, "preprocessing": "l2", "max_epochs": 200},
    [
        "The rows are not the paper's own draw, so its figures and ours are not like for like. "
        "The file n-baiot-sample is a third party's sample of 1,600 rows a device, where the paper "
        "tests on 3,800, and its tcp and udp attack rows are nearly all duplicates."
    ],
)
_SCHOOL = SetUp(
    "school-raw",
    "School, raw features and targets",
    "school",
    "Source schools",
    _school_shares,
    {
        "n_hidden": 10,
        "preprocessing": "none",
        "scale_targets": False,
        "max_epochs": 300,
        # As in the paper, an epoch is one pass over the rows, however few batches that makes.
        "min_updates": 1,
    },
    [
        "The RMSE is over all held-out students together; each school is adapted to on its own.",
        "The paper mentions no scaling, so there is none here. Read this with the two scaled "
        "School tables, which show how much of any advantage is owed to that.",
    ],
    metric="rmse",
)
_SCHOOL_SCALED_TARGETS = replace(
    _SCHOOL,
    name="school-scaled-targets",
    title="School, raw features and standardised targets",
    params=_SCHOOL.params | {"scale_targets": True},
    notes=[
        "The paper has no such rows. The RMSE is in the targets' own unit. An advantage that shows "
        "on raw targets and not here may be one of faster training, and not of adaptation."
    ],
)
_SCHOOL_STANDARDISED = replace(
    _SCHOOL_SCALED_TARGETS,
    name="school-standardised",
    title="School, standardised features and targets",
    params=_SCHOOL_SCALED_TARGETS.params | {"preprocessing": "standardise"},
)


def _comparison(experiment: str, set_up: SetUp, plan: Plan, **details: Any) -> Study:
    return set_up.study(
        experiment, lambda data: set_up.slots(data, plan, METHODS), claim=label("latent"), **details
    )


def table1(plan: Plan) -> list[Study]:
    return [
        _comparison("latent-table1", set_up, plan)
        for set_up in (MNIST_R, _IOT, _SCHOOL, _SCHOOL_SCALED_TARGETS, _SCHOOL_STANDARDISED)
    ]


def angle_order(outcome: Outcome) -> float:
    found = outcome["posteriors"]
    return order_along_axis(np.array(found["means"]), [float(name) for name in found["domains"]])


def figure3(plan: Plan) -> list[Study]:
    def slots(data: DomainDataset) -> Iterator[Slot]:
        for seed, split in MNIST_R.each_split(data, plan):
            if split.name in _FIGURE_3_ANGLES:
                trials = candidates(split, "latent", seed, plan, n_latent=2, **MNIST_R.params)
                yield Slot(split.name, label("latent"), seed, trials, reads=angle_order)

    meaning = (
        "The paper finds the six posteriors in the order of their angles. The figure is the rank "
        "correlation of the angle with the mean's place on the first principal axis: 1 is that "
        "order exactly."
    )
    return [
        MNIST_R.study(
            "latent-figure3",
            slots,
            metric="correlation",
            chart="posteriors",
            notes=[meaning, TURNED_COPIES],
        )
    ]


def _by_latent_size(set_up: SetUp, plan: Plan) -> Study:
    def slots(data: DomainDataset) -> Iterator[Slot]:
        for seed, split in set_up.each_split(data, plan):
            pooled = candidates(split, "baseline", seed, plan, **set_up.params)
            for size in plan.some(_LATENT_SIZES):
                sized = candidates(split, "latent", seed, plan, n_latent=size, **set_up.params)
                yield Slot(str(size), label("latent"), seed, sized, part=split.name)
                yield Slot(str(size), label("baseline"), seed, pooled, part=split.name)

    return set_up.study(
        "latent-figure4",
        slots,
        case_label="K",
        chart="curve",
        spread="error over parts",
        with_mean=False,
        claim=label("latent"),
    )


def figure4(plan: Plan) -> list[Study]:
    return [_by_latent_size(set_up, plan) for set_up in (MNIST_R, _IOT, _SCHOOL)]


def figure5(plan: Plan) -> list[Study]:
    return [
        _comparison("latent-figure5", set_up, plan, chart="curve", spread="error", with_mean=False)
        for set_up in (_SCHOOL, _SCHOOL_STANDARDISED)
    ]
