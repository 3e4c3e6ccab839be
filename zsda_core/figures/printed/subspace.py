"""Rows and class means in a subspace, for a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import as_text
from zsda_core.figures.printed import sheet
from zsda_core.figures.printed.sheet import Legend, Looks, Printed, short
from zsda_core.inspection.layouts import Drawn, Layout

_MEAN: Looks = {"marker": "X", "markersize": 8, "color": "black", "markeredgecolor": "white"}


@dataclass(frozen=True, eq=False)
class SubspacePicture:
    """A panel for each of ``layouts``, by its title. ``remark`` ends the caption."""

    data: DomainDataset
    drawn: Drawn
    classes: np.ndarray
    layouts: Mapping[str, Layout]
    remark: str

    def printed(self) -> Printed:
        caption = (
            f"Each mark is one of {len(self.drawn.rows):,} rows, with its true class as colour and "
            "shape. Source rows are hollow, target rows filled, and rows with no known class grey "
            f"dots. A cross is a class's mean. {self.remark}"
        )
        height = 4.8 if len(self.layouts) == 1 else 3.9
        return Printed(self._draw, self._label, caption, self._numbers(), len(self.layouts), height)

    @property
    def _labels(self) -> np.ndarray:
        rows = self.drawn.rows
        return np.where(self.data.labelled[rows], as_text(self.data.y[rows]), "")

    @property
    def _is_target(self) -> np.ndarray:
        return np.arange(len(self.drawn.rows)) >= len(self.drawn.source)

    def _draw(self, panels: Sequence[Axes]) -> Legend:
        labels, is_target, classes = self._labels, self._is_target, as_text(self.classes)
        small: Looks = {"linestyle": "", "markersize": 2.8, "markeredgewidth": 0.45}
        for panel, (title, layout) in zip(panels, self.layouts.items(), strict=True):
            panel.plot(*layout.places[~np.isin(labels, classes)].T, ".", color="0.55", **small)
            for code, name in enumerate(classes):
                looks, places = sheet.kind_looks(code) | small, layout.places
                panel.plot(*places[(labels == name) & ~is_target].T, fillstyle="none", **looks)
                panel.plot(*places[(labels == name) & is_target].T, **looks)
            panel.plot(*layout.means.T, linestyle="", **_MEAN)
            panel.set(title=title, xticks=[], yticks=[])
            panel.margins(0.08)
        legend: Legend = {"class mean": _MEAN}
        if len(self.drawn.source):
            legend["source row"] = {"marker": "o", "fillstyle": "none"}
        if len(self.drawn.target):
            legend["target row"] = {"marker": "o"}
        if len(classes) <= sheet.MOST_KINDS:
            legend |= {name: sheet.kind_looks(code) for code, name in enumerate(short(classes))}
        return legend

    def _label(self, panels: Sequence[Axes]) -> None:
        names = short(as_text(self.classes))
        for panel, layout in zip(panels, self.layouts.values(), strict=True):
            sheet.place_labels(panel, layout.means, names, [True] * len(names))

    def _numbers(self) -> pd.DataFrame:
        rows, data = self.drawn.rows, self.data
        ids = rows if data.row_ids is None else data.row_ids[rows]
        marks = {"mark": np.where(self._is_target, "target row", "source row")}
        marks |= {"id": ids.astype(object), "domain": data.domain[rows], "class": self._labels}
        means = {"mark": "class mean", "class": as_text(self.classes)}
        tables = [
            pd.DataFrame({"panel": title, **facts, "x": places[:, 0], "y": places[:, 1]})
            for title, layout in self.layouts.items()
            for facts, places in ((marks, layout.places), (means, layout.means))
        ]
        return pd.concat(tables, ignore_index=True)
