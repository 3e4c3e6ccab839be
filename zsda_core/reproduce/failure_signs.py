"""Whether any sign that needs no target label tells known failures from known successes."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.warning import FAILURE_BELOW, SUCCESS_FROM, THRESHOLDS, separation
from zsda_core.reproduce.benchmark_data import FAR_TURNED, SOURCES
from zsda_core.reproduce.capls_paper import PARAMS
from zsda_core.reproduce.latent_paper import MNIST_R, candidates
from zsda_core.reproduce.study import Plan, Slot, Study, all_pairs

_PHOTOGRAPHS = (
    "office31-resnet50",
    "office31-dinov2",
    "office-caltech-resnet50",
    "office-caltech-surf",
)
_DIGITS = ("rotated-digits", "digit-sources")
_DIGITS_PARAMS = PARAMS | {"n_components": 32}
_SOURCE_ANGLES = ((0, 75), (0, 30), (45, 75))

_HOW_TO_READ = (
    f"A failure is an accuracy under {FAILURE_BELOW:.0%}, and a success one from "
    f"{SUCCESS_FROM:.0%}. The AUC is the chance that a failure shows more of the sign than a "
    "success: 1 is perfect, and 0.5 a coin toss."
)


def _read(target: str, name: str, outcome: Outcome) -> float:
    return float(outcome["signs"][target][name])


def _slots(case: str, trial: Trial, target: str, signs: tuple[str, ...]) -> Iterator[Slot]:
    for name in ("accuracy", *signs):
        yield Slot(case, name, 0, [trial], reads=partial(_read, target, name))


def _capls_slots(plan: Plan, *datasets: DomainDataset) -> Iterator[Slot]:
    for name, data in zip((*_PHOTOGRAPHS, *_DIGITS), datasets, strict=True):
        title, params = (SOURCES[name].title, PARAMS) if name in SOURCES else (name, _DIGITS_PARAMS)
        splits = [s for s in all_pairs(data) if name != "rotated-digits" or s.sources == ("0",)]
        for split in plan.some(splits):
            trial, case = Trial.of("capls", split, params=params), f"{title}: {split.name}"
            yield from _slots(case, trial, split.targets[0], ("flipped", "collapse"))


def _latent_slots(plan: Plan, data: DomainDataset) -> Iterator[Slot]:
    for low, high in plan.some(_SOURCE_ANGLES):
        targets = tuple(name for name in data.domain_names if not low <= int(name) <= high)
        split = Split.of(data, targets, name=f"{low}° to {high}°")
        (trial,) = candidates(split, "latent", 0, plan, n_latent=2, **MNIST_R.params)
        for target in targets:
            yield from _slots(f"{split.name} → {target}°", trial, target, ("distance", "doubt"))


def _separation(means: pd.DataFrame) -> list[str]:
    """How well each sign tells the failures from the successes."""
    try:
        signs = separation(means)
    except ValueError as error:  # a quick run may have no failure
        return [str(error)]
    findings = []
    for name, sign in signs.iterrows():
        failures, successes = f"{sign.failures:.0f} failures", f"{sign.successes:.0f} successes"
        use = "The app shows no warning from it."
        if name in THRESHOLDS:
            use = (
                f"Above {THRESHOLDS[str(name)]} it warns of {sign.failures_warned:.0f} of the "
                f"failures, and wrongly of {sign.successes_warned:.0f} of the successes."
            )
        findings.append(
            f"“{name}” has an AUC of {sign.auc:.2f} on {failures} and {successes}. {use}"
        )
    return findings


def studies(plan: Plan) -> list[Study]:
    study = partial(
        Study, case_label="Case", metric="sign", chart="signs", with_mean=False, judge=_separation
    )
    capls = study(
        "warning/capls",
        "CAPLS",
        _PHOTOGRAPHS[0],
        partial(_capls_slots, plan),
        more_data=(*_PHOTOGRAPHS[1:], *_DIGITS),
        notes=[
            "“flipped” is the share of target rows whose pseudo-label ever left that of step 0. "
            "“collapse” is the share of the classes that the last labels leave unused, in effect.",
            _HOW_TO_READ,
            "The threshold was picked on cases that include these, so its counts are optimistic.",
        ],
    )
    latent = study(
        "warning/latent",
        "Latent domain vectors",
        FAR_TURNED,
        partial(_latent_slots, plan),
        notes=[
            "“distance” is from the held-out posterior's mean to the nearest source's, in that "
            "source's standard deviations. “doubt” is 1 less the mean probability of the "
            "predicted classes. The data are the same 1,000 digits, turned by -45° to 180°.",
            _HOW_TO_READ,
            "These are a few models of one kind on one data set. How sure a network is depends on "
            "its size and training too, so they are too little to set a threshold by.",
        ],
    )
    return [capls, latent]
