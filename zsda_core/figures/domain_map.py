"""The map of domains in the latent plane (Kumagai and Iwata's Figure 3)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.spatial.distance import cdist

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import images, samples, style
from zsda_core.figures.name_corners import CORNERS, free_corners
from zsda_core.figures.names import labels
from zsda_core.figures.style import GREY, INK, PAPER, Trace, text
from zsda_core.inspection import latent_space
from zsda_core.inspection.explanations import is_number, known_values
from zsda_core.inspection.latent_space import Plane
from zsda_core.inspection.map_reading import MapReading
from zsda_core.latent.collapse import separation
from zsda_core.latent.posterior import Posterior
from zsda_core.methods.protocols import VectorModel
from zsda_core.words import in_digits, listing

# With more domains than FEW, contours are drawn at 1σ alone. With more than CROWD, only the
# held-out ones get a name and a contour of their own, and only if they are few.
FEW, CROWD = 12, 30
# Beyond this many, further contours would only darken the picture.
MOST_CONTOURS = 150
_TURN = np.linspace(0, 2 * np.pi, 41)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_GAP = np.full((1, 2), np.nan)  # Plotly breaks a line here
# A map's usual width over its height, and a picture's side as a share of that height.
_ASPECT, _PICTURE_SIDE = 1.5, 0.11

Window = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True, eq=False)
class DomainMap:
    """Posteriors of named domains on a plane. ``values``, if any, are what the colours show.

    A ``close`` map fits the means, and lets the contours run out of the picture.
    ``pictures`` holds an image from each domain, as a data URL. ``unlike`` says why a held-out
    domain is unlike every source.
    """

    names: list[str]
    held_out: np.ndarray
    posterior: Posterior
    plane: Plane
    colours: list[str]
    values: pd.Series | None = None
    close: bool = False
    pictures: list[str] | None = None
    unlike: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def places(self) -> np.ndarray:
        return self.plane.project(self.posterior.mean)

    @cached_property
    def singled_out(self) -> np.ndarray:
        """Which domains have a name and a contour of their own."""
        if len(self.names) <= CROWD:
            return np.ones_like(self.held_out)
        return np.asarray(self.held_out & (self.held_out.sum() <= FEW))

    @cached_property
    def corners(self) -> list[str | None]:
        """Where each name stands beside its mean, or None."""
        size, ends = np.ptp(self.window(), axis=1), self.direction
        names = np.where(self.singled_out, self.names, "").tolist()
        arrow = None if ends is None else ends / size
        return free_corners(self.places / size, names, self.held_out, arrow, len(names) > FEW)

    def coloured_by(self, attribute: str, values: pd.Series) -> "DomainMap":
        """A domain that has none of ``values`` is grey."""
        known = known_values(values[values.index.isin(self.names)])
        if known.empty:
            return replace(self, colours=[GREY] * len(self.names), values=None)
        colours = dict(zip(known.index, _value_colours(known), strict=True))
        shown = known.reindex(self.names).rename(attribute)
        return replace(self, colours=[colours.get(name, GREY) for name in self.names], values=shown)

    @property
    def direction(self) -> np.ndarray | None:
        """Where a line puts a low and a high value of a numeric attribute: near, for a weak one."""
        if self.values is None or not is_number(self.values) or self.values.nunique() < 2:
            return None
        values, places = self.values.dropna().to_numpy(float), self.places[self.values.notna()]
        scaled = (values - values.mean()) / values.std()
        slope = scaled @ places / len(values)
        middle = places.mean(axis=0) + ([0, 0.3] if self.plane.is_line else 0)  # above the marks
        return np.asarray(middle + np.outer([-1.3, 1.3], slope))

    def thinned(self, most: int) -> "DomainMap":
        """At most ``most`` domains: held-out ones for up to half of that, and a fixed sample."""
        if len(self.names) <= most:
            return self
        first = style.sample_rows(np.flatnonzero(self.held_out), most // 2)
        rest = np.setdiff1d(np.arange(len(self.names)), first)
        kept = np.union1d(first, style.sample_rows(rest, most - len(first)))
        return replace(
            self,
            names=[self.names[i] for i in kept],
            held_out=self.held_out[kept],
            posterior=Posterior(self.posterior.mean[kept], self.posterior.std[kept]),
            colours=[self.colours[i] for i in kept],
            values=None if self.values is None else self.values.iloc[kept],
            pictures=None,
        )

    def window(self, *more: np.ndarray) -> Window:
        """Axis ranges that hold every domain and ``more`` places, in a map's usual shape."""
        some = self.thinned(MOST_CONTOURS)
        outlines = [] if self.close else list(map(some.contours, range(len(some.names))))
        lines = np.vstack([self.places, *outlines, *more])
        lines = lines[~np.isnan(lines[:, 0])]
        across, up = style.span(lines[:, 0], 0.12), style.span(lines[:, 1], 0.12)
        if self.plane.is_line:
            return across, up
        height = max(up[1] - up[0], (across[1] - across[0]) / _ASPECT)
        return _widened(across, height * _ASPECT), _widened(up, height)

    def contours(self, index: int, levels: Sequence[int] = (1, 2)) -> np.ndarray:
        """A domain's 1σ and 2σ ellipses as one broken line; on a line, its density's bell."""
        centre, std = self.places[index], self.posterior.std[index]
        if self.plane.is_line:
            steps = np.linspace(-3, 3, 41)
            return np.column_stack([centre[0] + steps * std, np.exp(-(steps**2) / 2)])
        # The symmetric root varies smoothly with the covariance, so contours glide without a twist.
        sizes, directions = np.linalg.eigh(self.plane.covariance(std))
        ring = _CIRCLE @ (directions * np.sqrt(np.maximum(sizes, 0))) @ directions.T
        return np.vstack([part for level in levels for part in (centre + level * ring, _GAP)])


def _widened(side: tuple[float, float], length: float) -> tuple[float, float]:
    middle = (side[0] + side[1]) / 2
    return middle - length / 2, middle + length / 2


def map_domains(
    model: VectorModel,
    data: DomainDataset,
    targets: Sequence[str] = (),
    sources: Sequence[str] | None = None,
    coordinates: tuple[int, int] | None = None,
    attribute: str | None = None,
) -> DomainMap:
    """The map of a fitted model. The plane is that of two ``coordinates``, or the principal one."""
    wanted = {*targets, *(data.domain_names if sources is None else sources)}
    names = [name for name in data.domain_names if name in wanted]
    posterior, held_out = latent_space.posteriors(model, data, names), np.isin(names, targets)
    plane = Plane.through(posterior.mean[~held_out], coordinates)
    own = style.domain_colours(data)
    found = DomainMap(names, held_out, posterior, plane, [own[name] for name in names])
    found = _with_pictures(found, data)
    if attribute is None:
        return found
    return found.coloured_by(attribute, latent_space.attributes(data)[attribute])


def map_of(reading: MapReading, attribute: str | None = None) -> DomainMap:
    """In the colours of an attribute: by default, of the one that explains it best."""
    if attribute is not None and attribute not in reading.values:
        known = listing(reading.values) or "none"
        raise ValueError(f"There is no attribute {attribute!r}. The attributes are: {known}.")
    names, posterior, is_new = reading.names, reading.posterior, reading.is_new
    plane = Plane.through(reading.model.source_posterior_.mean)
    colours = style.ordered_colours(range(len(names)))
    close = len(names) > FEW and not plane.is_line and separation(posterior) < 1
    found = DomainMap(names, is_new, posterior, plane, colours, close=close)
    found = replace(found, unlike=reading.unlike or {})
    if reading.data and set(names) == set(reading.data.domain_names):
        found = _with_pictures(found, reading.data)
    attribute = attribute or reading.best_attribute
    if attribute is None and len(names) > FEW:  # too many for a colour each
        attribute = next(iter(reading.values), None)
    return found.coloured_by(attribute, reading.values[attribute]) if attribute else found


def _with_pictures(atlas: DomainMap, data: DomainDataset) -> DomainMap:
    if not images.has_images(data) or len(atlas.names) > FEW:
        return atlas
    # The same class for all, as far as they have it. Among digits, the fourth is a 3.
    rows = [samples.examples(data, name, 4)[-1:] for name in atlas.names]
    return replace(atlas, pictures=[images.sheet(data, row, 1).url for row in rows])


def map_sources(
    names: list[str], posterior: Posterior, colours: dict[str, str], plane: Plane | None = None
) -> DomainMap:
    """A map of posteriors that are known already. A domain without one of ``colours`` is grey."""
    held_out = np.zeros(len(names), dtype=bool)
    plane = plane or Plane.through(posterior.mean)
    return DomainMap(names, held_out, posterior, plane, [colours.get(name, GREY) for name in names])


def map_epoch(
    model: VectorModel, number: int, data: DomainDataset, plane: Plane | None = None
) -> DomainMap:
    """The sources as training recorded them at one epoch. No row is read."""
    epoch = model.history_[number]
    assert epoch.means is not None and epoch.stds is not None  # only a baseline has none
    posterior = Posterior(epoch.means, epoch.stds)
    return map_sources(model.source_domains_, posterior, style.domain_colours(data), plane)


def _value_colours(values: pd.Series) -> list[str]:
    if is_number(values):
        return style.ordered_colours(values)
    codes, kinds = pd.factorize(values.astype(str))
    if 3 < len(kinds) <= len(style.CLASS_COLOURS):  # too many to tell apart along one scale
        return [style.CLASS_COLOURS[code] for code in codes]
    return style.ordered_colours(codes)


def xy(places: np.ndarray) -> dict[str, np.ndarray]:
    return {"x": places[:, 0].astype(np.float32), "y": places[:, 1].astype(np.float32)}


def contour_trace(uid: str, line: np.ndarray, colour: str, held_out: bool, fill: float) -> Trace:
    dash, width = ("dash", 2) if held_out else ("solid", 1)
    return {
        "uid": uid,
        **xy(line),
        "mode": "lines",
        "fill": "toself",
        "fillcolor": style.fade(colour, fill),
        "line": {"color": colour, "dash": dash, "width": width, "simplify": False},
        "hoverinfo": "skip",
    }


def domain_traces(atlas: DomainMap) -> list[Trace]:
    """Contours, then means. Held-out domains are dashed, with a diamond and a bold name."""
    singled_out, corners = atlas.singled_out, atlas.corners
    # Contours that coincide must stay translucent, and those that fill the picture clear.
    fill = 0 if atlas.close or len(atlas.names) > FEW else min(0.13, 1 / len(atlas.names))
    levels = (1, 2) if len(atlas.names) <= FEW else (1,)
    traces = [
        contour_trace(
            f"contour{i}", atlas.contours(i, levels), atlas.colours[i], atlas.held_out[i], fill
        )
        for i in np.flatnonzero(singled_out).tolist()
    ]
    if len(atlas.names) > CROWD:
        others = style.sample_rows(np.flatnonzero(~singled_out), MOST_CONTOURS - singled_out.sum())
        faint = [np.vstack([atlas.contours(i, [1]), _GAP]) for i in others.tolist()]
        crowd = contour_trace("crowd", np.vstack(faint), GREY, False, 0)
        traces.insert(0, crowd | {"opacity": 0.18})
    roles = np.where(atlas.held_out, "held out", "source")
    hover = [f"{text(name)} ({role})" for name, role in zip(atlas.names, roles, strict=True)]
    if atlas.values is not None:
        facts = (in_digits(v, ".4g") if isinstance(v, float) else v for v in atlas.values)
        hover = [f"{a}: {text(b)}" for a, b in zip(hover, facts, strict=True)]
    shown = [
        (f"<b>{text(name)}</b>" if held_out else text(name)) if corner else ""
        for name, held_out, corner in zip(atlas.names, atlas.held_out, corners, strict=True)
    ]
    marker = {
        "color": atlas.colours,
        "symbol": np.where(atlas.held_out, "diamond", "circle").tolist(),
        "size": np.where(atlas.held_out, 12, 8).tolist(),
        "opacity": 1,
        "line": {"color": [INK if held_out else PAPER for held_out in atlas.held_out], "width": 1},
    }
    means = {"uid": "means", **xy(atlas.places), "mode": "markers+text", "marker": marker}
    words = {
        "text": shown,
        "textposition": [corner or "top right" for corner in corners],
        "textfont": {"shadow": "auto"},  # an outline, to be read over contours
    }
    return [*traces, means | words | {"hovertext": hover, "hoverinfo": "text"}]


def _remarks(atlas: DomainMap) -> list[Trace]:
    """An arrow along which a numeric attribute rises, and a ring around each unusual domain."""
    found: list[Trace] = []
    if (ends := atlas.direction) is not None and atlas.values is not None:
        name = f"{labels([atlas.values.name])[0]} rises"
        found.append(arrow("direction", ends, name) | {"opacity": 0.8, "zorder": 1})
    if (is_unlike := np.isin(atlas.names, list(atlas.unlike))).any():
        ring = {"symbol": "circle-open", "size": 26, "color": style.CONTRAST, "line": {"width": 3}}
        looks = {"mode": "markers", "marker": ring, "hoverinfo": "skip", "showlegend": True}
        places = xy(atlas.places[is_unlike])
        found.append({"uid": "unlike", "name": "unlike every source", **places, **looks})
    return found


def arrow(uid: str, ends: np.ndarray, name: str) -> Trace:
    head = {"symbol": "arrow", "angleref": "previous", "size": [0, 18], "color": INK, "opacity": 1}
    looks = {"mode": "lines+markers", "marker": head, "line": {"color": INK, "width": 2}}
    return {"uid": uid, **xy(ends), "name": name, "showlegend": True, "hoverinfo": "skip", **looks}


def _key(atlas: DomainMap) -> list[Trace]:
    entries = [style.key_entry("source")]
    if atlas.held_out.any():
        entries.append(
            style.key_entry("held out", symbol="diamond", line={"color": INK, "width": 1})
        )
    values = atlas.values
    if values is not None and is_number(values):
        bar = {"title_text": text(values.name), "title_side": "right", **style.COLOUR_BAR}
        ends = {"color": [float(values.min())], "cmin": values.min(), "cmax": values.max()}
        scale = style.key_entry("", **ends, colorscale=style.ORDERED, colorbar=bar)
        entries.append(scale | {"showlegend": False})
    elif values is not None and values.nunique() <= len(style.CLASS_COLOURS):
        kinds = {v: c for v, c in zip(values, atlas.colours, strict=True) if pd.notna(v)}
        entries += [style.key_entry(text(kind), color=colour) for kind, colour in kinds.items()]
    return entries


def _pictures(atlas: DomainMap, side: float) -> list[dict[str, Any]]:
    """Each domain's image near its mean, away from other means and clear of names and images."""
    if not atlas.pictures or atlas.plane.is_line:
        return []
    to_names = np.array([CORNERS[corner] if corner else (0, 0) for corner in atlas.corners])
    taken = atlas.places + side / 3 * to_names
    found = []
    for i, url in enumerate(atlas.pictures):
        # Of the spots on a circle around the mean, take the best. Overlap counts threefold.
        spots = atlas.places[i] + 1.2 * side * _CIRCLE
        to_others = cdist(spots, np.delete(atlas.places, i, axis=0)).min(axis=1, initial=2 * side)
        overlap = np.maximum(1.2 * side - cdist(spots, taken).min(axis=1), 0)
        spot = spots[np.argmax(to_others - 3 * overlap)]
        taken = np.vstack([taken, spot])
        where = {"xref": "x", "yref": "y", "xanchor": "center", "yanchor": "middle"}
        size = {"sizex": side, "sizey": side}
        found.append({"source": url, "x": spot[0], "y": spot[1], **where, **size})
    return found


def map_figure(
    atlas: DomainMap,
    over: Sequence[Trace] = (),
    window: Window | None = None,
    frames: Sequence[dict[str, Any]] = (),
) -> go.Figure:
    """The map. ``over`` comes first among the traces, so frames can address it from 0."""
    across, up = window or atlas.window()
    # One scale for both axes, or distances and the contours' shapes would mislead.
    scale = {"visible": False} if atlas.plane.is_line else {"scaleanchor": "x"}
    raised = [{"zorder": 1} | trace for trace in over]
    return style.figure(
        [*raised, *domain_traces(atlas), *_key(atlas), *_remarks(atlas)],
        {"title_text": atlas.plane.titles[0], "range": across},
        {"title_text": atlas.plane.titles[1], "range": up, **scale},
        frames,
        images=_pictures(atlas, _PICTURE_SIDE * (up[1] - up[0])),
    )
