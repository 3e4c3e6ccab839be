"""A CAPLS run on a page: its job, its player, and the charts that follow the player."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import streamlit as st

from pages.parts.common import controls, live, player
from pages.parts.common.text import (
    PageEndError,
    accuracy_remark,
    accuracy_text,
    finding,
    method_label,
)
from pages.parts.runtime import jobs, state
from pages.parts.runtime.cache import figure, shared
from pages.parts.subspace import common, flat
from pages.parts.subspace.common import drawn_rows, percent
from pages.parts.subspace.flat import Flattening
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.figures import curves
from zsda_core.figures import steps as step_figures
from zsda_core.inspection.recording import PHASES, Moment, Recording, moments, record
from zsda_core.registry import METHODS


class Setup(NamedTuple):
    """With a split, all that a run depends on."""

    method: str
    way: Flattening
    params: dict[str, Any]


def pick(split: Split) -> Setup:
    with st.sidebar:
        d, way = common.dimension(split.data), flat.choose()
        with controls.fold("Advanced"):
            method = controls.choice(
                "Method",
                "variant",
                [name for name, m in METHODS.items() if "steps" in m.offers and m.baseline],
                format_func=method_label,
                help="LDA is the classic projection that separates classes. Structured prediction "
                "also clusters the target, and lets whole clusters vote.",
            )
            n_iter = controls.number("Steps, T", "steps", 1, 40, 20)
            scaling = {"preprocessing": common.preprocessing(), "centring": common.centring()}
    return Setup(method, way, {"n_components": d, "n_iter": n_iter, **scaling})


def pick_colouring(split: Split) -> str:
    options = [*step_figures.COLOURINGS, *(step_figures.SCORED_COLOURINGS if split.scored else [])]
    return controls.segments("Colour by", "shade", options, label_visibility="collapsed")


def steps(
    split: Split, method: str, way: Flattening, params: dict[str, Any]
) -> Iterator[Recording]:
    drawn = drawn_rows(split, split.target_rows)
    yield from record(Trial.of(method, split, params=params), drawn, way.view)


def run(split: Split, setup: Setup, slot: str = "capls") -> tuple[Recording, bool]:
    """The run so far, and whether it is over. The page ends here until step 0 is in."""
    recording, done = jobs.run(slot, "Running CAPLS", steps, split, *setup)
    if recording is None:
        raise PageEndError
    return recording, done


def _caption(recording: Recording, moment: Moment, phases: bool) -> str:
    step, total = moment.selection, len(recording.history.rows)
    now = recording.history.progress.iloc[step]
    chosen = f"{now['selected'] * total:,.0f} of {total:,} selected"
    changed = f"{now['flipped']:,.0f} changed"
    score = f" · accuracy {percent(now['accuracy'])}" if recording.history.scored else ""
    if step == 0:
        return f"Step 0: fitted on the sources alone{score}"
    if not phases:
        return f"Step {step}: {chosen} · {changed}{score}"
    news = {"select": chosen, "refit": "a new subspace, the old labels", "relabel": changed + score}
    return f"Step {step}, {moment.phase}: {news[moment.phase]}"


@shared
def captions_of(recording: Recording, phases: bool) -> list[str]:
    return [_caption(recording, at, phases) for at in moments(len(recording.history), phases)]


def step_now(split: Split, recording: Recording) -> int:
    """The step that the player shows."""
    position = player.position("step", recording.n_steps, 0, split) or 0
    return min(math.ceil(position), len(recording.history) - 1)


def show_player(split: Split, recording: Recording, phases: bool = False) -> None:
    """Moves by steps, or by their phases, which are thirds of a step."""
    last_phase = len(PHASES) * (recording.n_steps - 1)
    if phase := state.take("phase", 0, controls.within(0, last_phase)):  # the first release's
        player.move("step", round(phase / len(PHASES), 2))
    captions = captions_of(recording, phases)
    interval, frames = (1000, len(PHASES)) if phases else (600, 1)
    player.show("step", captions, recording.n_steps, 0, split, interval, frames)


@shared
def _hidden(recording: Recording, phases: bool) -> list[str]:
    width = recording.model.n_components_
    by_step = [flat.hides(view, recording.drawn, width) for view in recording.views]
    return [by_step[at.subspace] for at in moments(len(recording.history), phases)]


def say_what_is_hidden(recording: Recording, phases: bool) -> None:
    lines = [f"{line} Click or lasso rows to inspect them." for line in _hidden(recording, phases)]
    player.caption("step", lines)


def projection(
    split: Split,
    recording: Recording,
    colouring: str = "pseudo-label",
    phases: bool = False,
    picked: Sequence[int] = (),
    on_rows: Callable[[list[int]], None] | None = None,
    height: int = 440,
) -> None:
    live.chart(
        figure(step_figures.projection, split.data, recording, colouring, phases, list(picked)),
        "projection",
        "The source and target rows in the subspace of the current step",
        height,
        view=f"{split.fingerprint} {recording.views[0].fingerprint}",
        player="step",
        sheet=live.hover_images(split.data, recording.drawn.rows),
        on_rows=on_rows,
    )


def accuracy(recording: Recording, height: int = 320) -> None:
    drawing = figure(curves.accuracy, recording)
    live.chart(drawing, "accuracy", "Accuracy at each step", height, player="step")


def confidences(
    split: Split,
    recording: Recording,
    on_rows: Callable[[list[int]], None] | None = None,
    height: int = 380,
) -> None:
    live.chart(
        figure(step_figures.confidences, split.data, recording),
        "confidences",
        "The confidence of each target row, by class, with each class's cut-off",
        height,
        player="step",
        sheet=live.hover_images(split.data, recording.drawn.rows),
        on_rows=on_rows,
    )


def scores(recording: Recording, split: Split) -> None:
    """The latest step's score beside its baseline, and beside any help that it had."""
    history, model = recording.history, recording.model
    first, last = recording.baseline, history.progress.iloc[-1]
    step = len(history) - 1
    if history.scored:
        old, new = (accuracy_text(s) for s in (first, last))
        line = f"Accuracy goes from {old} for source-only SLPP to {new} at step {step}."
        line += accuracy_remark(last["accuracy"], split)
    else:
        line = (
            f"**No target labels to score against.** By step {step}, {percent(last['departed'])} "
            "of the pseudo-labels differ from the first guesses."
        )
    if model.branched_at_ is not None:
        line += f" :orange-badge[Branch after step {model.branched_at_}{edits_note(recording)}]"
    finding(
        line,
        "Balanced accuracy is the mean of the classes' accuracies, so that a large class "
        "cannot hide the others. Held-out labels only score: the fit never reads them.",
    )


def edits_note(recording: Recording) -> str:
    """Such as ", with 3 corrected and 1 banned", or nothing."""
    counts = {"corrected": recording.history.corrected, "banned": recording.history.banned}
    parts = [f"{mask[-1].sum():,} {name}" for name, mask in counts.items() if mask[-1].any()]
    return f", with {' and '.join(parts)}" if parts else ""
