"""One trial of the zero-shot condition on a page: the method, its baseline and its picture."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from pages.parts.common.selection import Split
from pages.parts.common.text import PageEndError
from pages.parts.runtime import jobs
from pages.parts.runtime.cache import key_of, shared
from pages.parts.subspace import flat
from pages.parts.subspace.common import drawn_rows, percent
from zsda_core.experiments.zero_shot import ZeroShotResult, run_zero_shot
from zsda_core.figures import unseen
from zsda_core.inspection.spaces import cloud_in, space_of
from zsda_core.inspection.views import Drawn, View
from zsda_core.registry import METHODS


@dataclass(frozen=True, eq=False)
class Trial:
    """``results`` are by method label: the method's, and then any baseline's."""

    fingerprint: object
    results: dict[str, ZeroShotResult]
    drawn: Drawn
    view: View
    width: int
    flattening: flat.Flattening

    @property
    def result(self) -> ZeroShotResult:
        return next(iter(self.results.values()))


@shared
def _fit(split: Split, method: str, params: dict[str, Any]) -> ZeroShotResult:
    return run_zero_shot(method, split.data, split.targets, split.sources, **params)


@shared
def _yardstick(split: Split, method: str, known: list[str], preprocessing: str) -> ZeroShotResult:
    """The scores alone, since a nearest-neighbour model is a copy of the data."""
    settings = (split.data, split.targets, split.sources, known)
    return replace(run_zero_shot(method, *settings, preprocessing=preprocessing), model=None)


def _try(
    split: Split, method: str, params: dict[str, Any], way: flat.Flattening
) -> Iterator[Trial]:
    result = _fit(split, method, params)
    results = {METHODS[method].label: result}
    if baseline := METHODS[method].baseline:
        scores = _yardstick(split, baseline, params["known"], params["preprocessing"])
        results[METHODS[baseline].label] = scores
    drawn = drawn_rows(split, result.test_rows)
    taught = np.concatenate([split.source_rows, result.labelled_rows])
    cloud = cloud_in(space_of(result.model, split.data, taught), split.data.X[drawn.rows])
    key = key_of([split, method, params, way])
    yield Trial(key, results, drawn, way.view(cloud), cloud.points.shape[1], way)


def run(split: Split, method: str, params: dict[str, Any], way: flat.Flattening) -> Trial:
    """``params`` hold ``known`` and ``preprocessing``. The page ends here until the trial is in."""
    doing = f"Fitting {METHODS[method].label} and drawing by {way.kind}"
    trial, _ = jobs.run("unseen", doing, _try, split, method, params, way, lane=way.lane)
    if trial is None:
        raise PageEndError
    return trial


@shared
def projection(split: Split, trial: Trial, by_verdict: bool) -> str:
    parts = (trial.result, trial.drawn, trial.view, by_verdict, trial.flattening.titles)
    return str(unseen.projection(split.data, *parts).to_json())


@shared
def class_accuracies(trial: Trial) -> str:
    return str(unseen.class_accuracies(trial.results).to_json())


@shared
def mistakes(split: Split, trial: Trial) -> str:
    return str(unseen.mistakes(split.data, trial.result).to_json())


def scores(trial: Trial) -> None:
    lines = ["| Accuracy | known | unseen | harmonic mean |", "| - | -: | -: | -: |"]
    lines += [
        f"| {name} | {percent(result.known_accuracy)} | {percent(result.unseen_accuracy)} "
        f"| **{percent(result.harmonic_mean)}** |"
        for name, result in trial.results.items()
    ]
    st.markdown("\n".join(lines))
    (name, result), (other, baseline) = (list(trial.results.items())[i] for i in (0, -1))
    if baseline.harmonic_mean > result.harmonic_mean:
        st.caption(
            f"On these data, {name} does not beat {other}, which only copies the nearest label."
        )
