"""Why a domain lies where it does: its neighbours, its most distinct features and its labels."""

import plotly.graph_objects as go

from zsda_core.figures import latent_curves, samples
from zsda_core.figures.parts import Chart, Columns, Part, Text
from zsda_core.inspection import latent_space
from zsda_core.views.cache import shared
from zsda_core.views.phrases import plain
from zsda_core.views.vectors.scene import Scene

_MOST_BARS = 8


def _differences(scene: Scene, domain: str) -> go.Figure:
    data, others = scene.data, [name for name in scene.atlas.names if name != domain]
    gaps = latent_space.differing_features(data, domain, others)
    if data.image_shape:
        return samples.pixel_values(gaps.to_numpy().reshape(data.image_shape))
    largest = gaps.sort_values(key=abs, ascending=False).head(_MOST_BARS)
    return latent_curves.ranking(largest, "its mean minus the others', in σ")


@shared
def parts(scene: Scene, domain: str) -> list[Part]:
    distances = latent_space.nearest_domains(scene.atlas.names, scene.atlas.posterior.mean, domain)
    figures = {
        "Nearest domains": latent_curves.ranking(distances.head(_MOST_BARS), "distance in z"),
        "Features that differ most": _differences(scene, domain),
        "Labels": samples.label_counts(scene.data, [domain]),
    }
    columns: list[list[Part]] = [
        [Text(title), Chart(figure.to_json(), f"portrait-{i}", title, 280)]
        for i, (title, figure) in enumerate(figures.items())
    ]
    return [
        Text(f"**{plain(domain)}** has {len(scene.data.rows(domain)):,} rows."),
        Columns(columns),
    ]
