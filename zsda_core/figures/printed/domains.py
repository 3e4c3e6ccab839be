"""The map of domains, for a paper."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from zsda_core.figures.domain_map import CROWD, FEW, MOST_CONTOURS, DomainMap
from zsda_core.figures.printed import sheet
from zsda_core.figures.printed.sheet import Legend, Looks, Printed, short
from zsda_core.inspection.explanations import is_number
from zsda_core.inspection.map_axes import ARBITRARY

_RING: Looks = {"marker": "o", "markersize": 15, "markerfacecolor": "none", "markeredgewidth": 1.2}


def printed_map(atlas: DomainMap) -> Printed:
    return Printed(partial(_draw, atlas), partial(_label, atlas), _caption(atlas), _numbers(atlas))


def _draw(atlas: DomainMap, panels: Sequence[Axes]) -> Legend:
    (panel,) = panels
    some = atlas.thinned(MOST_CONTOURS)
    for i, held_out in enumerate(some.held_out):
        grey = "0.45" if len(some.names) <= FEW else "0.8"
        line = some.contours(i, [1]).T
        panel.plot(*line, color=grey, linewidth=0.5, linestyle="--" if held_out else "-", zorder=1)
    shape = "posterior" if atlas.plane.is_line else "1σ contour"
    legend: Legend = {shape: {"color": "0.45", "linestyle": "-", "linewidth": 0.5}}
    legend |= _draw_means(atlas, panel)
    if (ends := atlas.direction) is not None:
        arrow = {"arrowstyle": "-|>", "color": "black", "linewidth": 0.9}
        panel.annotate("", tuple(ends[1]), tuple(ends[0]), arrowprops=arrow, zorder=2)
    if (is_unlike := np.isin(atlas.names, list(atlas.unlike))).any():
        panel.plot(*atlas.places[is_unlike].T, color="black", linestyle="", **_RING)
        legend["unlike every source"] = _RING | {"markersize": 10}

    panel.set(xlabel=atlas.plane.titles[0], ylabel=atlas.plane.titles[1])
    panel.margins(0.06, 0.12)
    if atlas.close:
        across, up = atlas.window()
        panel.set(xlim=across, ylim=up)
    if atlas.plane.is_line:
        panel.set_yticks([])
    else:
        panel.set_aspect("equal", "box" if atlas.close else "datalim")
    return legend


def _draw_means(atlas: DomainMap, panel: Axes) -> Legend:
    """A number is a shade, and a category a shape too. Held-out domains have a thick edge."""
    hollow = {"marker": "o", "markerfacecolor": "white"}
    legend: Legend = {"source": hollow}
    if atlas.held_out.any():
        legend["held out"] = hollow | {"markersize": 7, "markeredgewidth": 1.6}
    values = atlas.values
    looks: list[Looks] = [{"marker": "o", "color": "white"}] * len(atlas.names)
    if values is not None and is_number(values):
        scale = ScalarMappable(Normalize(values.min(), values.max()), sheet.SCALE)
        bar = panel.figure.colorbar(scale, ax=panel, shrink=0.7, label=short([values.name])[0])
        bar.solids.set_rasterized(False)  # type: ignore[union-attr]
        for i in np.flatnonzero(values.notna()):
            looks[i] = {"marker": "o", "color": scale.to_rgba(values.iloc[i])}
    elif values is not None and values.nunique() <= sheet.MOST_KINDS:
        codes, kinds = pd.factorize(values)
        for i in np.flatnonzero(codes >= 0):
            looks[i] = sheet.kind_looks(codes[i])
        for code, kind in enumerate(short(kinds)):
            edged = sheet.kind_looks(code) | {"markeredgecolor": "black"}
            legend[f"{short([values.name])[0]}: {kind}"] = edged
    for place, held_out, look in zip(atlas.places, atlas.held_out, looks, strict=True):
        size = {"markersize": 7, "markeredgewidth": 1.6} if held_out else {"markersize": 5}
        edge = {"markeredgecolor": "black", "markeredgewidth": 0.5, "zorder": 3 + held_out}
        panel.plot(*place, **look | edge | size)
    return legend


def _is_named(atlas: DomainMap) -> np.ndarray:
    if len(atlas.names) <= CROWD:
        return np.full(len(atlas.names), True)
    is_unlike = np.isin(atlas.names, list(atlas.unlike))
    return atlas.held_out if atlas.held_out.sum() <= CROWD else is_unlike


def _label(atlas: DomainMap, panels: Sequence[Axes]) -> None:
    names = np.where(_is_named(atlas), short(atlas.names), "").tolist()
    sheet.place_labels(panels[0], atlas.places, names, atlas.held_out.tolist())


def _caption(atlas: DomainMap) -> str:
    n_latent = len(atlas.plane.axes)
    sentences = [f"The domain vectors z of {len(atlas.names):,} domains (K = {n_latent})."]
    if atlas.plane.is_line:
        sentences.append("A mark is a domain's posterior mean, and a bell that posterior's shape.")
    else:
        sentences.append(
            "A mark is a domain's posterior mean. A contour lies one standard deviation from it: "
            "it shows how unsure the model is of that vector, and not how the domain's rows spread."
        )
    if n_latent > 2:
        sentences.append("Both are projected on a plane.")
    if len(atlas.names) > MOST_CONTOURS:
        sentences.append(f"Posteriors are drawn for {MOST_CONTOURS} of the domains.")
    if atlas.values is not None:
        name = short([atlas.values.name])[0]
        if atlas.direction is not None:
            sentences.append(f"The arrow runs from low to high {name}, by least squares.")
        if atlas.values.isna().any():
            sentences.append(f"A white mark has no known {name}.")
    return " ".join([*sentences, ARBITRARY])


def _numbers(atlas: DomainMap) -> pd.DataFrame:
    table = pd.DataFrame({"domain": atlas.names})
    table["role"] = np.where(atlas.held_out, "unseen", "source")
    table["x"] = atlas.places[:, 0]
    if not atlas.plane.is_line:
        table["y"] = atlas.places[:, 1]
    for name, columns in vars(atlas.posterior).items():
        table[[f"{name}_{k + 1}" for k in range(columns.shape[1])]] = columns
    if atlas.unlike:
        table["unlike"] = np.isin(atlas.names, list(atlas.unlike))
    if atlas.values is not None:
        table.insert(len(table.columns), atlas.values.name, atlas.values.to_numpy(), True)
    return table
