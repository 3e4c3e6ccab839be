"""Flat data as the browser's canvas takes them: two axes, a grid between them, and rows."""

import html
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import features_for
from zsda_core.figures import names, samples, style
from zsda_core.visible import visible

# The browser traces smooth borders between the points of a grid with this many to a side.
_SIDE = 40
_CURVE_POINTS = 120


@dataclass(frozen=True, eq=False)
class Labels:
    """Labels as numbers: a target itself, or a class's place, with the model's classes first."""

    data: DomainDataset
    classes: pd.Index | None

    @classmethod
    def of(cls, data: DomainDataset, model: Any = None) -> Self:
        if data.classes is None:
            return cls(data, None)
        known = pd.Index(getattr(model, "classes_", data.classes))
        return cls(data, known.append(pd.Index(data.classes).difference(known)))

    def numbers(self, labels: np.ndarray) -> np.ndarray:
        if self.classes is None:
            return labels.astype(np.float64)
        return np.asarray(self.classes.get_indexer(labels), dtype=np.float32)

    def truth(self, rows: np.ndarray) -> np.ndarray:
        """NaN for a row with no label."""
        known = self.data.labelled[rows]
        numbers = self.numbers(self.data.y[rows[known]])
        truth = np.full(len(rows), np.nan, numbers.dtype)
        truth[known] = numbers
        return truth

    @property
    def looks(self) -> dict[str, list[str]] | None:
        """Each class's name, and the colour that it has on all pages."""
        if self.classes is None:
            return None
        places = pd.Index(self.data.classes).union(self.classes, sort=False)
        colours = np.take(style.CLASS_COLOURS, places.get_indexer(self.classes), mode="wrap")
        return {"names": short_names(self.classes), "colours": colours.tolist()}


def short_names(values: Any) -> list[str]:
    return [visible(name) for name in names.clipped(values)]


@dataclass(frozen=True, eq=False)
class Canvas:
    """The ranges of a picture of flat data. A place on it is (across, up)."""

    data: DomainDataset
    across: tuple[float, float]
    up: tuple[float, float]
    is_square: bool = False

    @classmethod
    def around(cls, data: DomainDataset) -> Self:
        rows = np.flatnonzero(data.labelled | (data.task == "classification"))
        places = samples.flat_places(data, rows) if len(rows) else data.X[:, [0, 0]]
        across, up = map(style.span, places.T)
        return cls(data, across[::-1], up[::-1]) if data.formant_chart else cls(data, across, up)

    def squared(self) -> Self:
        """With its shorter side grown to the length of the longer."""
        half = max(np.ptp(self.across), np.ptp(self.up)) / 2
        x, y = np.mean(self.across), np.mean(self.up)
        return replace(self, across=(x - half, x + half), up=(y - half, y + half), is_square=True)

    @property
    def axes(self) -> dict[str, Any]:
        """For ``Plot`` in plot.js."""
        x, y = map(html.unescape, samples.flat_titles(self.data))
        return {"x": {"range": self.across, "title": x}, "y": {"range": self.up, "title": y}}

    def features(self, places: np.ndarray, model: Any = None) -> Any:
        """The rows at these places, as ``model`` takes them."""
        X = places[:, ::-1] if self.data.formant_chart else places
        blank = np.zeros(len(X), dtype=int)
        rows = DomainDataset(X, blank, blank.astype(str), feature_names=self.data.feature_names)
        return features_for(model, rows, np.arange(len(X)))

    def grid(self, model: Any = None) -> Any:
        """The rows for which regions or a curve need its answers, in the order of ``Plot.grid``."""
        if self.data.task == "regression":
            places = np.linspace(*self.across, _CURVE_POINTS)[:, None]
        else:
            sides = np.linspace(*self.across, _SIDE), np.linspace(*self.up, _SIDE)
            places = np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2)
        return self.features(places.astype(np.float32), model)

    def places(self, rows: np.ndarray) -> np.ndarray:
        return samples.flat_places(self.data, rows).astype(np.float32)

    def crowd(self) -> np.ndarray:
        """The places of rows from all domains, among which the regions' names are written."""
        return self.places(style.sample_rows(np.arange(len(self.data.X))))
