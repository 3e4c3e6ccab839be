"""A model's whole behaviour on flat data: its decision regions, or its regression curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import samples, style
from zsda_core.figures.style import Trace
from zsda_core.methods.protocols import has_probabilities

# Two classes get smoothed probabilities, and more get sharp borders, which need a finer grid.
_CELLS, _FINE_CELLS = 48, 140


class Predictor(Protocol):
    def predict(self, X: Any, /) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Canvas:
    """A grid over flat data, on which to ask a model for its predictions."""

    data: DomainDataset
    across: np.ndarray
    up: np.ndarray

    @classmethod
    def around(cls, data: DomainDataset) -> "Canvas":
        places = samples.flat_places(data, np.flatnonzero(data.labelled))
        cells = _FINE_CELLS if data.classes is not None and len(data.classes) > 2 else _CELLS
        return cls(data, *(np.linspace(*style.span(side), cells) for side in places.T))

    def squared(self) -> "Canvas":
        """With its shorter side grown to the length of the longer."""
        sides = self.across, self.up
        steps = np.linspace(-0.5, 0.5, len(self.up)) * max(np.ptp(side) for side in sides)
        return Canvas(self.data, *(side.mean() + steps for side in sides))

    @property
    def grid(self) -> Any:
        """Every cell as a row of features."""
        cells = np.stack(np.meshgrid(self.across, self.up), axis=-1).reshape(-1, 2)
        if self.data.task == "regression":
            return self._as_table(self.across[:, None])
        return self._as_table(cells[:, ::-1] if self.data.formant_chart else cells)

    def _as_table(self, X: np.ndarray) -> Any:
        return pd.DataFrame(X, columns=self.data.feature_names) if self.data.feature_names else X

    def paint(self, predictor: Predictor) -> Trace:
        """What ``predictor`` says on the grid: with two classes, paler where it is less sure."""
        if self.data.task == "regression":
            line = {"color": style.INK, "width": 3, "simplify": False}
            curve = {"x": self.across, "y": predictor.predict(self.grid), "line": line}
            return {"uid": "curve", "mode": "lines", "hoverinfo": "skip", "zorder": 1, **curve}
        if has_probabilities(predictor) and len(predictor.classes_) == 2:
            return self.shade(predictor.classes_, predictor.predict_proba(self.grid)[:, 1])
        shades = style.class_shades(style.class_codes(self.data, predictor.predict(self.grid)))
        scale = [[at, style.fade(colour, 0.3)] for at, colour in shades["colorscale"]]
        return self._heat(shades["color"], scale, shades["cmax"])

    def region_names(self, predictor: Predictor) -> Trace:
        """Each class's name, in the middle of those rows of all domains that get that class."""
        rows = style.sample_rows(np.arange(len(self.data.X)))
        predicted = predictor.predict(self._as_table(self.data.X[rows]))
        middles = pd.DataFrame(samples.flat_places(self.data, rows)).groupby(predicted).median()
        return {
            "uid": "region-names",
            "x": middles[0].to_numpy(),
            "y": middles[1].to_numpy(),
            "mode": "text",
            "meta": style.NAMES,
            "text": samples.captions(self.data, middles.index.to_numpy()),
            "textfont": {"size": 13, "weight": 700, "shadow": "auto"},
            "hoverinfo": "skip",
        }

    def shade(self, classes: np.ndarray, second: np.ndarray) -> Trace:
        """Two classes' regions, from the probability of the ``second`` in each cell."""
        one, other = style.class_colours(self.data, classes)
        stops = [(0, one, 0.4), (0.49, one, 0.08), (0.51, other, 0.08), (1, other, 0.4)]
        scale = [[at, style.fade(colour, opacity)] for at, colour, opacity in stops]
        return self._heat(np.round(second * 255), scale, 255) | {"zsmooth": "best"}

    def _heat(self, values: np.ndarray, scale: list[Any], top: int) -> Trace:
        return {
            "type": "heatmap",
            "uid": "regions",
            "x": self.across,
            "y": self.up,
            "z": values.astype(np.uint8).reshape(len(self.up), -1),
            "zmin": 0,
            "zmax": top,
            "colorscale": scale,
            "showscale": False,
            "hoverinfo": "none",
        }

    def figure(
        self,
        stages: Sequence[Trace],
        rows: np.ndarray,
        *over: Trace,
        ringed: Sequence[Sequence[int]] = (),
    ) -> go.Figure:
        """``rows`` over the last of ``stages``. Several stages become frames.

        ``ringed`` holds, for each stage, some rows to mark.
        """
        moving = "z" if self.data.task == "classification" else "y"
        frames: list[dict[str, Any]] = [
            {"data": [{"type": s.get("type", "scatter"), moving: s[moving]}]} for s in stages
        ]
        if ringed:
            places = [samples.flat_places(self.data, np.array(each, dtype=int)) for each in ringed]
            rings = [{"x": each[:, 0].tolist(), "y": each[:, 1].tolist()} for each in places]
            marker = {"symbol": "circle-open", "size": 15, "color": style.INK, "line": {"width": 2}}
            looks = {"uid": "rings", "mode": "markers", "marker": marker, "hoverinfo": "skip"}
            over = (looks | rings[-1], *over)
            frames = [
                {"data": [*frame["data"], ring], "traces": [0, 2]}
                for frame, ring in zip(frames, rings, strict=True)
            ]
        return self._framed(
            [stages[-1], self._points(rows), *over], frames if len(stages) > 1 else []
        )

    def domains(self, faint: np.ndarray, rows: np.ndarray) -> go.Figure:
        """``rows`` over the ``faint`` rows of other domains."""
        behind = self._points(faint, opacity=0.22, size=5, line={"width": 0})
        return self._framed(
            [behind | {"uid": "faint", "hoverinfo": "skip"}, self._points(rows)], []
        )

    def _points(self, rows: np.ndarray, **looks: Any) -> Trace:
        data = self.data
        rows = rows if data.task == "classification" else rows[data.labelled[rows]]
        marker = samples.label_marker(data, rows) | {"line": {"width": 0.7, "color": style.INK}}
        return samples.points(data, rows, samples.flat_places(data, rows), **marker | looks)

    def _framed(self, traces: list[Trace], frames: list[dict[str, Any]]) -> go.Figure:
        ends = [-1, 0] if self.data.formant_chart else [0, -1]
        x, y = (
            {"title_text": title, "range": side[ends].tolist(), "showgrid": False}
            for title, side in zip(
                samples.flat_titles(self.data), (self.across, self.up), strict=True
            )
        )
        return style.figure(traces, x, y, frames, margin={"l": 48, "t": 13, "b": 52})
