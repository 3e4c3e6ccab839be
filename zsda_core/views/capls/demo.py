"""The Start page's demonstration of CAPLS, on the run that its own page opens with."""

import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import capls_rows, samples
from zsda_core.figures.parts import Chart, Part, Player, Strip, Text
from zsda_core.inspection.capls_recording import Recording
from zsda_core.views.cache import figure, hover_images
from zsda_core.views.capls.settings import CaplsSettings, finished_run
from zsda_core.views.link import Link
from zsda_core.views.running import Runner

_N_DIGITS = 12


def _clusters(data: DomainDataset, run: Recording) -> go.Figure:
    return capls_rows.projection(data, run, "true class", plain=True)


def parts(run: Runner, height: int = 315, strip_height: int = 78) -> list[Part]:
    settings = CaplsSettings.read(Link())
    split, recording = settings.domains.split, finished_run(settings, run)
    data, accuracy = split.data, recording.history.progress["accuracy"]
    words = (
        "A model learned one collection of digits, and labels another by trusting its surest "
        f"guesses first. It goes from **{accuracy.iloc[0]:.1%}** to **{accuracy.iloc[-1]:.1%}** "
        "right."
    )
    captions = [f"Step {step}: {share:.1%} right" for step, share in enumerate(accuracy)]
    player = Player("start-step", captions, recording.n_steps, 0, interval=400)
    digits = samples.examples(data, split.targets[0], _N_DIGITS)
    clusters = Chart(
        figure(_clusters, data, recording),
        "start-steps",
        "New digits gather on the known ones",
        height,
        player=player.name,
        sheet=hover_images(data, recording.drawn.rows),
    )
    guesses = Chart(
        figure(capls_rows.answers, data, recording, digits),
        "start-guesses",
        "New digits, and the model's guesses",
        strip_height,
        player=player.name,
    )
    note = "Like rows lie together; the gaps mean nothing. Hover over a dot for its digit."
    try_it = Strip("start-steps", [Text(":blue-badge[Try] **Press play.**"), player])
    return [Text(words), try_it, clusters, guesses, Text(note, small=True)]
