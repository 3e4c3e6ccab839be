"""A run's player, and the main charts and the caption that follow it."""

from collections.abc import Sequence

from zsda_core.experiments.split import Split
from zsda_core.figures import capls_curves, capls_rows
from zsda_core.figures.parts import Caption, Chart, Part, Player
from zsda_core.inspection.capls_recording import PHASES, Moment, Recording, moments
from zsda_core.views.cache import figure, hover_images, shared
from zsda_core.views.subspace.flattening import sampling_note, what_is_hidden
from zsda_core.words import percent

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


@shared
def player(run: Recording, start: float = 0, phases: bool = False) -> Player:
    """It moves by steps, or by their phases, which are thirds of a step."""
    captions = [_caption(run, moment, phases) for moment in moments(len(run.history), phases)]
    if phases:
        return Player(PLAYER, captions, run.n_steps, start, 1000, len(PHASES))
    return Player(PLAYER, captions, run.n_steps, start)


def projection(
    split: Split,
    run: Recording,
    shade: str,
    phases: bool = False,
    picked: Sequence[int] = (),
    height: int = 440,
) -> Chart:
    picture = figure(capls_rows.projection, split.data, run, shade, phases, picked)
    label = "The source and target rows in the subspace of the current step"
    zoom = f"{split.fingerprint} {run.layouts[0].fingerprint}"
    sheet = hover_images(split.data, run.drawn.rows)
    return Chart(picture, "projection", label, height, zoom, PLAYER, sheet)


@shared
def below_projection(
    split: Split, run: Recording, phases: bool = False, hint: str = ""
) -> list[Part]:
    """What the picture hides at each frame, followed by ``hint``, and the rows that it omits."""
    hidden = [what_is_hidden(layout, run.drawn, run.model.n_components_) for layout in run.layouts]
    lines = [hidden[moment.subspace] + hint for moment in moments(len(run.history), phases)]
    return [Caption(PLAYER, lines), sampling_note(split, run.drawn)]


def accuracy(run: Recording, height: int) -> Chart:
    picture = figure(capls_curves.accuracy, run)
    return Chart(picture, "accuracy", "Accuracy at each step", height, player=PLAYER)


def confidences(split: Split, run: Recording, height: int = Chart.height) -> Chart:
    picture = figure(capls_rows.confidences, split.data, run)
    label = "The confidence of each target row, by class, with each class's cut-off"
    sheet = hover_images(split.data, run.drawn.rows)
    return Chart(picture, "confidences", label, height, player=PLAYER, sheet=sheet)
