"""The map with a handle for z, and beside it what the model there does, computed in the browser."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import features_for
from zsda_core.figures import behaviour, domain_map, samples, style, weights
from zsda_core.figures.domain_map import DomainMap
from zsda_core.figures.parts import Chart, Columns, Dragged, Live, Part, Text, as_json
from zsda_core.figures.regions import Labels, short_names
from zsda_core.inspection import latent_space
from zsda_core.methods.protocols import VectorModel, has_label_vectors
from zsda_core.metrics import default_metric
from zsda_core.views.vectors.scene import MAP_HEIGHT, MAP_LABEL, WIDTHS
from zsda_core.words import sampled

Place = Sequence[float]

Z = Dragged("z", [(-1e6, 1e6)] * 2)
HANDLE_LABEL = f"{MAP_LABEL}. Drag, or press the arrow keys, to try the model at any point."
_MOST_BARS = 500
_STACKED_HEIGHT = 320
# The browser is sent at most about this many rows, and this many numbers for them.
_MOST_ROWS, _MOST_NUMBERS = 20_000, 1_200_000
_FEWEST_ROWS_A_DOMAIN = 20
# Where the browser cannot evaluate the model, a saved page holds its answers on this grid.
_GRID = (21, 14)


@dataclass(frozen=True, eq=False)
class ClickableMap:
    """``domain`` is the one that is looked at.

    Without ``with_bars`` no other is scored, and the parts stack to fit a lesson's column.
    """

    model: VectorModel
    data: DomainDataset
    atlas: DomainMap
    domain: str
    with_bars: bool = True

    @cached_property
    def _scored(self) -> list[str]:
        others = self.atlas.thinned(_MOST_BARS).names if self.with_bars else []
        return list(dict.fromkeys([*others, self.domain]))

    @cached_property
    def _labels(self) -> Labels:
        return Labels.of(self.data, self.model)

    @cached_property
    def _picture(self) -> behaviour.Picture:
        return behaviour.picture(self.model, self._labels, self.domain)

    @cached_property
    def _reads_raw_rows(self) -> bool:
        """Flat rows are far smaller than their h(x)."""
        return samples.is_flat(self.data) and weights.reads_rows(self.model)

    def _for_browser(self, X: Any) -> np.ndarray:
        return np.asarray(X) if self._reads_raw_rows else weights.stored_rows(self.model, X)

    @cached_property
    def _sent_rows(self) -> list[np.ndarray]:
        """Each scored domain's rows or, of large data, a sample with the labelled ones first."""
        data = self.data
        width = self._for_browser(features_for(self.model, data, np.arange(1))).shape[1]
        share = min(_MOST_ROWS, _MOST_NUMBERS // width) / len(data.rows(self._scored))
        found = []
        for rows in map(data.rows, self._scored):
            mixed = np.random.default_rng(0).permutation(rows)
            labelled_first = mixed[np.argsort(~data.labelled[mixed], kind="stable")]
            found.append(labelled_first[: max(round(share * len(rows)), _FEWEST_ROWS_A_DOMAIN)])
        return found

    @cached_property
    def is_exact(self) -> bool:
        """Whether the browser's scores at any z are those on all the rows."""
        is_whole = sum(map(len, self._sent_rows)) == len(self.data.rows(self._scored))
        return is_whole and weights.follows_z(self.model)

    @cached_property
    def _stored(self) -> str:
        """All that does not depend on the domain looked at, nor on z."""
        atlas, rows = self.atlas, np.concatenate(self._sent_rows)
        at = [atlas.names.index(name) for name in self._scored]
        stored = {
            "plane": {"origin": atlas.plane.origin, "axes": atlas.plane.axes},
            "metric": default_metric(self.data.task).label,
            "classes": self._labels.looks,
            "names": short_names(self._scored),
            "places": atlas.places[at],
            "colours": [atlas.colours[i] for i in at],
            "heldOut": atlas.held_out[at],
        }
        if weights.follows_z(self.model):
            stored["weights"] = weights.weights_of(self.model, self._reads_raw_rows)
            stored["rows"] = self._for_browser(features_for(self.model, self.data, rows))
            stored["truth"] = self._labels.truth(rows)
            stored["starts"] = np.cumsum([0, *map(len, self._sent_rows)])
        return as_json(stored)

    def _spot(self, z: np.ndarray) -> dict[str, Any]:
        """Python's own answers at one point, from all the rows."""
        scores = latent_space.domain_scores_at(self.model, self.data, self._scored, z)
        return {"scores": np.array(scores), "shown": self._picture.shown(self.model.at(z))}

    @cached_property
    def _own_spot(self) -> dict[str, Any]:
        """With the handle at rest, the domain is predicted as by ``adapt``: from several draws."""
        model, data, domain = self.model, self.data, self.domain
        spot = self._spot(self.atlas.posterior.mean[self.atlas.names.index(domain)])
        if has_label_vectors(model) and domain in model.source_domains_:
            return spot  # its vector was learned from its labels, which ``adapt`` is not given
        predictor = model.adapt(features_for(model, data, data.rows(domain)))
        if len(known := data.labelled_rows(domain)):
            answers = predictor.predict(features_for(model, data, known))
            score = default_metric(data.task).score(data.y[known], answers)
            spot["scores"][self._scored.index(domain)] = score
        return spot | {
            "shown": self._picture.shown(predictor),
            "isPooled": predictor.pooled_share == 1,
        }

    def _grid_spots(self) -> list[dict[str, Any]]:
        """At a few hundred places, and at the domains' own if they are few."""
        atlas = self.atlas
        across, up = (np.linspace(*side, n) for side, n in zip(atlas.window(), _GRID, strict=True))
        grid = np.stack(np.meshgrid(across, [0] if atlas.plane.is_line else up), axis=-1)
        own = atlas.places if len(atlas.names) <= domain_map.CROWD else atlas.places[:0]
        places = np.vstack([grid.reshape(-1, 2), own])
        points = atlas.plane.lift(places)
        scores = [latent_space.scores_at(self.model, self.data, r, points) for r in self._sent_rows]
        return [
            {"place": place, "scores": row, "shown": self._picture.shown(self.model.at(z))}
            for place, z, row in zip(places, points, np.transpose(scores), strict=True)
        ]

    def there(self, place: Place | None = None, has_server: bool = False) -> Live:
        """The domain's predictions, and each domain's score, wherever the handle is.

        Where the browser's answers are not exact, a server adds its own for the handle's ``place``.
        """
        follows_z, picture, spots = weights.follows_z(self.model), self._picture, []
        if has_server and place and not self.is_exact:
            spots = [self._spot(self.atlas.plane.lift(np.array(place))) | {"place": place}]
        elif not has_server and not follows_z:
            spots = self._grid_spots()
        looked_at = {
            "focus": self._scored.index(self.domain),
            "picture": picture.drawing,
            "own": self._own_spot,
            "spots": spots,
        }
        if follows_z and not isinstance(picture, behaviour.Shares):
            looked_at["asked"] = self._for_browser(picture.asked)
        label, dragged = "What the model at the handle does", replace(Z, value=place)
        return Live("behaviour", self._stored, "behaviour", label, 150, dragged, as_json(looked_at))

    def notes(self, has_server: bool = False) -> Text:
        """Where the answers beside the map are not those of all the rows at the very point."""
        n_rows = len(self.data.rows(self.domain))
        notes = [sampled(style.MAX_POINTS, n_rows) if samples.is_flat(self.data) else ""]
        if self.with_bars and len(self._scored) < len(self.atlas.names):
            notes.append(f"{len(self._scored)} of {len(self.atlas.names):,} domains have a bar.")
        if not weights.follows_z(self.model):
            how = "when you let go" if has_server else "for the nearest of a few hundred points"
            notes.append(f"A browser cannot run this network, so the answers come {how}.")
        elif not self.is_exact:
            when = "While you drag" if has_server else "Away from the domain's own vector"
            notes.append(f"{when}, the scores use a sample of each domain's rows.")
        return Text(" ".join(filter(None, notes)), small=True)

    def with_handle(self, chart: Chart, place: Place | None = None) -> Chart:
        """A chart of the map, with a handle that rests on the domain's vector."""
        home = self.atlas.places[self.atlas.names.index(self.domain)].tolist()
        limits = [Z.limits[0], (0, 0)] if self.atlas.plane.is_line else Z.limits
        dragged = Dragged(Z.name, limits, place)
        return replace(chart, label=HANDLE_LABEL, dragged=dragged, home=home)

    def parts(self, picture: go.Figure | None = None, place: Place | None = None) -> list[Part]:
        """For a page with no server: ``picture``, by default the plain map, and the model there."""
        picture = picture or domain_map.map_figure(self.atlas)
        height = MAP_HEIGHT if self.with_bars else _STACKED_HEIGHT
        chart = self.with_handle(Chart(picture.to_json(), "map", MAP_LABEL, height), place)
        if not self.with_bars:
            return [chart, self.there(place), self.notes()]
        outline = "bell shows" if self.atlas.plane.is_line else "contours show"
        note = (
            f"A domain's {outline} how unsure the model is of its vector. Held-out domains have "
            "diamonds and hatched bars."
        )
        beside: list[Part] = [self.there(place), self.notes()]
        return [Columns([[chart, Text(note, small=True)], beside], WIDTHS)]
