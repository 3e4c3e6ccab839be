"""Tables of results as figures: ours filled, the paper's hollow, and quoted methods in grey."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go

from zsda_core.experiments.warning import THRESHOLDS
from zsda_core.figures import style
from zsda_core.figures.style import Trace
from zsda_core.reproduce.result_tables import MEAN, Cell, Table
from zsda_core.words import in_digits

_OURS = {"symbol": "circle", "size": 9}
_PAPER = {"symbol": "diamond-open", "size": 9, "line": {"width": 1.5}}
# None is grey, which the legend's keys and the quoted methods have.
_PALETTE = [style.CLASS_COLOURS[i] for i in (0, 1, 2, 4, 5, 9, 6, 7)]
_MOST_PANELS = 8


def overview(table: Table) -> go.Figure:
    """The whole table, as its paper would draw it."""
    has_colours_enough = len(table.methods) <= len(_PALETTE)
    if table.chart == "points" and not has_colours_enough and len(table.cases) <= _MOST_PANELS:
        return panels_by_case(table)
    draw = {"points": by_case, "curve": curve, "posteriors": posteriors, "signs": signs}
    return draw[table.chart](table)


def by_case(table: Table) -> go.Figure:
    """Cases across, with a place for each method at each."""
    traces = []
    for number, (method, colour) in enumerate(_colours(table).items()):
        cells = [table.cell(case, method) for case in table.cases]
        places = np.arange(len(cells)) + 0.7 * ((number + 0.5) / len(table.methods) - 0.5)
        traces += _pair(cells, places, colour, "y")
        traces.append(style.key_entry(style.text(method), color=colour))
    return style.figure(
        traces + _key(table),
        x=_names_axis(table.cases) | {"title": table.case_label},
        y={"title": table.heading},
    )


def panels_by_case(table: Table) -> go.Figure:
    """A panel for each case, with the methods named down the side: too many to tell by colour."""
    cases, colours = [case for case in table.cases if case != MEAN], _colours(table)
    panels = {style.text(case): _line_for_each(table, case, colours) for case in cases}
    downward = _names_axis(table.methods) | {"range": [len(table.methods) - 0.5, -0.5]}
    figure = _side_by_side(panels, "", [])
    figure.update_yaxes(downward | {"showgrid": True, "showticklabels": False})
    return figure.update_layout(yaxis_showticklabels=True)


def by_method(table: Table, case: str = MEAN) -> go.Figure:
    """One case, with a line for each method, those that the paper only quotes included."""
    colours = _colours(table) | dict.fromkeys(table.quoted, style.GREY)
    names = [f"{method} (quoted)" if method in table.quoted else method for method in colours]
    return style.figure(
        _line_for_each(table, case, colours) + _key(table),
        x={"title": f"{table.heading}, {style.text(case)}"},
        y=_names_axis(names) | {"range": [len(names) - 0.5, -0.5]},
    )


def _line_for_each(table: Table, case: str, colours: dict[str, str]) -> list[Trace]:
    """The figures in one case of the methods that ``colours`` names, one below the other."""
    traces = []
    for number, (method, colour) in enumerate(colours.items()):
        traces += _pair([table.cell(case, method)], np.array([number]), colour, "x")
    return traces


def curve(table: Table) -> go.Figure:
    """A line for each method over the values of a setting."""
    traces = []
    for method, colour in _colours(table).items():
        cells = [table.cell(case, method) for case in table.cases]
        (line,) = _pair(cells, np.arange(len(cells)), colour, "y")
        name = {"name": style.text(method), "showlegend": True}
        traces.append(line | name | {"mode": "lines+markers", "line": {"color": colour}})
    return style.figure(
        traces,
        x=_names_axis(table.cases) | {"title": table.case_label},
        y={"title": table.heading},
    )


def posteriors(table: Table) -> go.Figure:
    """Figure 3: a panel for each held-out angle, with each domain's mean and 1σ contour."""
    panels = {f"z₁, with {fit['case']} held out": _contours(fit) for fit in table.posteriors}
    key = [
        style.key_entry("Source", color=style.OURS),
        style.key_entry("Held out", color=style.CONTRAST),
    ]
    return _side_by_side(panels, "z₂", key)


def signs(table: Table) -> go.Figure:
    """A panel for each sign of failure, against the accuracy that it should foretell."""
    columns = {
        name: [table.cell(case, name).mean for case in table.cases] for name in table.methods
    }
    accuracy = columns.pop("accuracy")
    points: Trace = {
        "y": accuracy,
        "mode": "markers",
        "marker": {"color": style.OURS, "size": 8, "opacity": 0.8},
        "hoverinfo": "text+x+y",
        "hovertext": style.texts(table.cases),
    }
    panels = {name: [points | {"x": values}] for name, values in columns.items()}
    line = {"y": [0, 1], "mode": "lines", "line": {"color": style.CONTRAST, "dash": "dash"}}
    for name in panels.keys() & THRESHOLDS.keys():
        named = {"name": "The app warns to the right of this", "showlegend": True}
        panels[name].append(line | named | {"x": [THRESHOLDS[name]] * 2})
    return _side_by_side(panels, "Accuracy", [])


def _side_by_side(panels: dict[str, list[Trace]], y_title: str, key: list[Trace]) -> go.Figure:
    """``panels`` holds each one's traces, by the title of its x axis."""
    traces = list(key)
    axes: dict[str, Any] = {}
    plain = {"gridcolor": style.GRID, "zeroline": False, "automargin": True}
    for number, (x_title, its_traces) in enumerate(panels.items(), start=1):
        suffix = str(number) if number > 1 else ""
        traces += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in its_traces]
        axes[f"xaxis{suffix}"] = plain | {"title": x_title}
        axes[f"yaxis{suffix}"] = plain | {"title": None if suffix else y_title}
    grid = {"rows": 1, "columns": len(panels), "pattern": "independent"}
    return style.figure(traces, **axes, grid=grid)


def _contours(fit: dict[str, Any]) -> list[Trace]:
    turn = np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    traces: list[Trace] = []
    for domain, mean, std in zip(fit["domains"], fit["means"], fit["stds"], strict=True):
        colour = style.CONTRAST if domain == fit["domains"][-1] else style.OURS
        x, y = (mean + circle * std).T
        traces += [
            {"x": x, "y": y, "mode": "lines", "line": {"color": style.fade(colour, 0.5)}},
            {
                "x": mean[:1],
                "y": mean[1:2],
                "mode": "markers+text",
                "text": f"{style.text(domain)}°",
                "textposition": "top center",
                "marker": {"color": colour, "size": 7},
            },
        ]
    return [trace | {"hoverinfo": "skip", "cliponaxis": False} for trace in traces]


def _colours(table: Table) -> dict[str, str]:
    return dict(zip(table.methods, cycle(_PALETTE)))


def _names_axis(names: Sequence[str]) -> dict[str, Any]:
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [style.text(name).replace(" → ", "<br>→ ") for name in names],
        "range": [-0.5, len(names) - 0.5],
        "showgrid": False,
    }


def _pair(cells: Sequence[Cell], places: np.ndarray, colour: str, along: str) -> list[Trace]:
    """Our figures and the paper's, whichever there are, with their values on the axis ``along``."""
    series = {
        "here": (_OURS, [(cell.mean, cell.spread) for cell in cells]),
        "in the paper": (_PAPER, [(cell.paper, cell.paper_spread) for cell in cells]),
    }
    shown = {k: v for k, v in series.items() if any(mean is not None for mean, _ in v[1])}
    gap = 0.07 if along == "y" else 0.24
    traces = []
    for number, (where, (marker, figures)) in enumerate(shown.items()):
        means, spreads = zip(*figures, strict=True)
        bars = {"array": spreads, "color": colour, "thickness": 1.2, "width": 2}
        traces.append(
            {
                along: means,
                "x" if along == "y" else "y": places + gap * (number - (len(shown) - 1) / 2),
                f"error_{along}": bars | {"visible": any(spreads)},
                "mode": "markers",
                "marker": marker | {"color": colour},
                "hoverinfo": "text",
                "hovertext": [
                    _hover(cell, where, *figure)
                    for cell, figure in zip(cells, figures, strict=True)
                ],
            }
        )
    return traces


def _hover(cell: Cell, where: str, mean: float | None, spread: float | None) -> str:
    figure = "" if mean is None else in_digits(mean, ".4g")
    if figure and spread:
        figure += f" ± {in_digits(spread, '.2g')}"
    return f"{style.text(cell.method)}, {style.text(cell.case)}<br>{figure} {where}"


def _key(table: Table) -> list[Trace]:
    if all(cell.paper is None for cell in table.cells):
        return []
    ours = [style.key_entry("Here", **_OURS)] if table.measured else []
    return [*ours, style.key_entry("In the paper", **_PAPER)]
