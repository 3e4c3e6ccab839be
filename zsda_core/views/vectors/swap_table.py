"""Whether the vectors matter: each domain, scored under each domain's vector."""

from collections.abc import Iterator

import pandas as pd

from zsda_core.figures import tables
from zsda_core.figures.latent_curves import short_format
from zsda_core.figures.parts import Chart, Part, Text
from zsda_core.inspection import latent_space
from zsda_core.views.vectors.scene import Scene

_MOST_DOMAINS = 150


def introduction(scene: Scene) -> Text:
    return Text(
        f"The {scene.metric.label} on each domain under each domain's vector. If the vectors "
        "matter, the diagonal is best. Scores on sources include training rows, and a very large "
        "domain is scored on a sample."
    )


def score(scene: Scene) -> Iterator[list[Part]]:
    """Nothing after each domain, and at last the table."""
    atlas, model, columns = scene.atlas.thinned(_MOST_DOMAINS), scene.models.latent, {}
    for name in atlas.names:
        rows = latent_space.scored_rows(model, scene.data, name)
        columns[name] = latent_space.scores_at(model, scene.data, rows, atlas.posterior.mean)
        yield []
    scores = pd.DataFrame(columns, index=atlas.names).dropna(axis="columns")
    form, low_is_good = short_format(scene.metric), not scene.metric.higher_is_better
    table = tables.heat_table(scores, "scored on", "with the vector of", form, low_is_good)
    parts: list[Part] = [
        Chart(table.to_json(), "swaps", "Scores of each vector on each domain", 440)
    ]
    if (n_domains := len(scene.atlas.names)) > _MOST_DOMAINS:
        note = f"These are {_MOST_DOMAINS} of the {n_domains:,} domains, held-out first."
        parts.append(Text(note, small=True))
    yield parts
