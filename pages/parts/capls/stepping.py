"""A CAPLS run on a page: its job, its player, and the charts that follow the player."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from pages.parts.common import controls, drawing, live, player, saving, split_picker
from pages.parts.common.text import PageEndError, finding
from pages.parts.runtime import jobs, state
from pages.parts.subspace import common, flat
from pages.parts.subspace.flat import Flattening
from zsda_core.datasets.titles import title_of
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.warning import capls_warning, source_warning
from zsda_core.figures import steps as step_figures
from zsda_core.figures.clouds import drawn_rows
from zsda_core.figures.parts import Caption, Chart, Part, Text
from zsda_core.inspection.recording import PHASES, Recording, record
from zsda_core.registry import METHODS
from zsda_core.views import steps_view
from zsda_core.views.cache import shared
from zsda_core.views.phrases import accuracy_remark, accuracy_text, method_label
from zsda_core.words import percent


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


def step_now(split: Split, recording: Recording) -> int:
    """The step that the player shows."""
    position = player.position("step", recording.n_steps, 0, split) or 0
    return min(math.ceil(position), len(recording.history) - 1)


def show_player(split: Split, recording: Recording, phases: bool = False) -> None:
    """Moves by steps, or by their phases, which are thirds of a step."""
    last_phase = len(PHASES) * (recording.n_steps - 1)
    if phase := state.take("phase", 0, controls.within(0, last_phase)):  # the first release's
        player.move("step", round(phase / len(PHASES), 2))
    player.draw(shared(steps_view.player)(recording, 0, phases), split)


def say_what_is_hidden(recording: Recording, phases: bool) -> None:
    hidden = shared(steps_view.hidden)(recording, phases)
    lines = [f"{line} Click or lasso rows to inspect them." for line in hidden]
    drawing.draw([Caption(steps_view.PLAYER, lines)])


def _with_images(chart: Chart, split: Split, recording: Recording) -> Chart:
    return replace(chart, sheet=live.hover_images(split.data, recording.drawn.rows))


def projection(
    split: Split,
    recording: Recording,
    colouring: str = "pseudo-label",
    phases: bool = False,
    picked: Sequence[int] = (),
    height: int = 440,
) -> Chart:
    chart = shared(steps_view.projection)(split, recording, colouring, phases, list(picked), height)
    return _with_images(chart, split, recording)


def accuracy(recording: Recording, height: int) -> Chart:
    return shared(steps_view.accuracy)(recording, height)


def confidences(split: Split, recording: Recording) -> Chart:
    return _with_images(shared(steps_view.confidences)(split, recording), split, recording)


def standalone(split: Split, recording: Recording, colouring: str, start: float) -> list[Part]:
    """The run, for a page with no server."""
    warnings = source_warning(recording.model, split), capls_warning(recording.model)
    return [
        Text(_summary(recording, split)),
        *split_picker.caveat(split.data),
        *(Text(f":orange-badge[Warning] {warning}") for warning in warnings if warning),
        *steps_view.parts(split, recording, colouring, start),
    ]


def offer_as_page(split: Split, recording: Recording, colouring: str) -> None:
    parts = partial(standalone, split, recording, colouring, step_now(split, recording))
    title = f"CAPLS: {title_of(split.data.name)}"
    saving.offer(split.data, title, parts, steps_view.contents(split.data, recording))


def _summary(recording: Recording, split: Split) -> str:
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
    return line


def scores(recording: Recording, split: Split) -> None:
    finding(
        _summary(recording, split),
        "Balanced accuracy is the mean of the classes' accuracies, so that a large class "
        "cannot hide the others. Held-out labels only score: the fit never reads them.",
    )


def edits_note(recording: Recording) -> str:
    """Such as ", with 3 corrected and 1 banned", or nothing."""
    counts = {"corrected": recording.history.corrected, "banned": recording.history.banned}
    parts = [f"{mask[-1].sum():,} {name}" for name, mask in counts.items() if mask[-1].any()]
    return f", with {' and '.join(parts)}" if parts else ""
