"""A CAPLS run as a view: its player, and the charts and captions that follow it."""

from collections.abc import Sequence
from dataclasses import replace

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.figures import clouds, curves, images, steps
from zsda_core.figures.parts import Caption, Chart, Columns, Part, Player, Text
from zsda_core.inspection.recording import PHASES, Moment, Recording, moments
from zsda_core.words import percent, sampled

PLAYER = "step"


def _caption(run: Recording, moment: Moment, phases: bool) -> str:
    step, total = moment.selection, len(run.history.rows)
    now = run.history.progress.iloc[step]
    chosen = f"{now['selected'] * total:,.0f} of {total:,} selected"
    changed = f"{now['flipped']:,.0f} changed"
    score = f" · accuracy {percent(now['accuracy'])}" if run.history.scored else ""
    if step == 0:
        return f"Step 0: fitted on the sources alone{score}"
    if not phases:
        return f"Step {step}: {chosen} · {changed}{score}"
    news = {"select": chosen, "refit": "a new subspace, the old labels", "relabel": changed + score}
    return f"Step {step}, {moment.phase}: {news[moment.phase]}"


def player(run: Recording, start: float = 0, phases: bool = False) -> Player:
    """It moves by steps, or by their phases, which are thirds of a step."""
    captions = [_caption(run, moment, phases) for moment in moments(len(run.history), phases)]
    if phases:
        return Player(PLAYER, captions, run.n_steps, start, 1000, len(PHASES))
    return Player(PLAYER, captions, run.n_steps, start)


def hidden(run: Recording, phases: bool = False) -> list[str]:
    """What the flat picture hides, at each frame."""
    by_step = [clouds.hides(view, run.drawn, run.model.n_components_) for view in run.views]
    return [by_step[moment.subspace] for moment in moments(len(run.history), phases)]


def projection(
    split: Split,
    run: Recording,
    colouring: str = "pseudo-label",
    phases: bool = False,
    picked: Sequence[int] = (),
    height: int = 440,
) -> Chart:
    picture = steps.projection(split.data, run, colouring, phases, picked)
    label = "The source and target rows in the subspace of the current step"
    zoom = f"{split.fingerprint} {run.views[0].fingerprint}"
    return Chart(picture.to_json(), "projection", label, height, zoom, PLAYER)


def accuracy(run: Recording, height: int = 320) -> Chart:
    label = "Accuracy at each step"
    return Chart(curves.accuracy(run).to_json(), "accuracy", label, height, player=PLAYER)


def confidences(split: Split, run: Recording) -> Chart:
    label = "The confidence of each target row, by class, with each class's cut-off"
    return Chart(steps.confidences(split.data, run).to_json(), "confidences", label, player=PLAYER)


def parts(
    split: Split, run: Recording, colouring: str = "pseudo-label", start: float = 0
) -> list[Part]:
    """The whole run: the rows as they move, beside the accuracy and what each step chose from."""
    sheet = images.hover_sheet(split.data, run.drawn.rows)
    note = sampled(len(run.drawn.rows), len(split.source_rows) + len(split.target_rows))
    rows: list[Part] = [
        replace(projection(split, run, colouring, height=480), sheet=sheet),
        Caption(PLAYER, hidden(run)),
        Text(note, small=True),
    ]
    beside = [accuracy(run, 240), replace(confidences(split, run), height=290, sheet=sheet)]
    return [player(run, start), Columns([rows, beside], (11, 9))]


def contents(data: DomainDataset, run: Recording) -> str:
    """What a page of the run holds of the data."""
    image = ", and its image" if images.has_images(data) else ""
    return (
        "This file holds the names of the data set, its domains and its classes. For each of the "
        f"{len(run.drawn.rows):,} rows drawn, it holds the id, the domain, the label, the guess "
        f"and the place in the picture at each step{image}. It holds no table of features, and no "
        "model."
    )
