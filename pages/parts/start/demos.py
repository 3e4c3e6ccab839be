"""Each method at work on real digits, with one thing to try."""

from functools import partial

import numpy as np
import plotly.graph_objects as go

from pages.parts.capls import stepping
from pages.parts.common import drawing, live, split_picker
from pages.parts.runtime import address, state
from pages.parts.subspace import common
from pages.parts.vectors import explorer, models, view
from zsda_core.experiments.split import Split
from zsda_core.figures import behaviour, samples, steps
from zsda_core.figures.parts import Caption, Chart, Part, Player, Strip, Text
from zsda_core.inspection import latent_space
from zsda_core.inspection.recording import Recording
from zsda_core.views import map_view
from zsda_core.views.cache import figure, shared

TITLE = "See domain adaptation happen"
LEAD = (
    "A model that learned in one setting, or *domain*, often fails in the next. These two adapt to "
    "a new domain without any of its labels."
)
ANGLE = "30"
HEIGHT, STRIP_HEIGHT = 315, 78
_N_DIGITS = 12
_TRY_CLICK = ":blue-badge[Try] **Click anywhere on the map.**"
_MAP_CAVEAT = Text(
    "The new digits are turned copies of training digits, which makes this easier.", small=True
)


def _model() -> view.View:
    split = split_picker.split_of(split_picker.named(models.READY_DATA), [ANGLE])
    return view.View(split, models.ready(ANGLE))


def _map_words(seen: view.View) -> Text:
    scores = view.held_out_scores(seen.split, seen.models)
    ours, baseline = (each["accuracy"] for each in scores)
    return Text(
        f"A network learned digits at five angles. It puts new ones, at {ANGLE}°, on its map of "
        f"domains, and gets **{ours:.1%}** right. Without the map: **{baseline:.1%}**."
    )


@shared
def _answers_at(seen: view.View, points: np.ndarray) -> Chart:
    rows = samples.examples(seen.data, ANGLE, _N_DIGITS)
    picture = behaviour.answers(seen.models.latent, seen.data, rows[None], points).to_json()
    label = "Held-out digits, and the model's answers"
    return Chart(picture, "start-answers", label, STRIP_HEIGHT, player=map_view.PLAYER)


@shared
def _score_at(seen: view.View, z: np.ndarray) -> float:
    rows = seen.data.rows(ANGLE)
    return float(latent_space.scores_at(seen.models.latent, seen.data, rows, z[None])[0])


def _result(accuracy: float) -> str:
    return f"The model there gets {accuracy:.1%} right."


@address.fragment
def domain_vectors() -> None:
    seen = _model()
    click = state.read("start-z", None, explorer.parse_click)
    own = seen.atlas.posterior.mean[seen.atlas.names.index(ANGLE)]
    z = own if click is None else np.array(click)
    result = _result(_score_at(seen, z)) if click else ""
    drawing.draw([_map_words(seen), Strip("start-map", [Text(f"{_TRY_CLICK} {result}")])])
    live.chart(
        figure(explorer.map_figure, seen, ANGLE, None, False, click),
        "start-map",
        map_view.MAP_LABEL,
        HEIGHT,
        point=(own[0], own[1]),
        click=click,
        on_point=partial(explorer.write_click, "start-z"),
    )
    drawing.draw([_answers_at(seen, z[None]), _MAP_CAVEAT])


def standalone_domain_vectors() -> list[Part]:
    """The same demonstration, with its clicks computed beforehand."""
    seen = _model()
    clickable = map_view.ClickableMap(seen.models.latent, seen.data, seen.atlas, ANGLE)
    *clicked, _ = map(_result, clickable.scores[ANGLE])
    return [
        _map_words(seen),
        Strip("start-map", [Text(_TRY_CLICK), Caption(map_view.PLAYER, [*clicked, ""])]),
        clickable.map_chart(HEIGHT),
        _answers_at(seen, clickable.points),
        _MAP_CAVEAT,
    ]


def _guesses(split: Split, run: Recording) -> go.Figure:
    return steps.answers(split.data, run, samples.examples(split.data, split.targets[0], _N_DIGITS))


def _clusters(split: Split, run: Recording) -> go.Figure:
    return steps.projection(split.data, run, "true class", plain=True)


def capls() -> list[Part]:
    with state.reading({"data": [common.FIRST_DATA]}):
        split = split_picker.pick()
        setup = stepping.pick(split)
    run, _ = stepping.run(split, setup)
    accuracy = run.history.progress["accuracy"]
    words = (
        "A model learned one collection of digits, and labels another by trusting its surest "
        f"guesses first. It goes from **{accuracy.iloc[0]:.1%}** to **{accuracy.iloc[-1]:.1%}** "
        "right."
    )
    captions = [f"Step {step}: {share:.1%} right" for step, share in enumerate(accuracy)]
    player = Player("start-step", captions, run.n_steps, 0, interval=400)
    clusters, guesses = figure(_clusters, split, run), figure(_guesses, split, run)
    labels = "New digits gather on the known ones", "New digits, and the model's guesses"
    sheet = live.hover_images(split.data, run.drawn.rows)
    note = "Like rows lie together; the gaps mean nothing. Hover over a dot for its digit."
    return [
        Text(words),
        Strip("start-steps", [Text(":blue-badge[Try] **Press play.**"), player]),
        Chart(clusters, "start-steps", labels[0], HEIGHT, player=player.name, sheet=sheet),
        Chart(guesses, "start-guesses", labels[1], STRIP_HEIGHT, player=player.name),
        Text(note, small=True),
    ]
