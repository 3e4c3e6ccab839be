"""The zero-shot condition: the test rows with the unseen classes marked, and each class's score."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from zsda_core.experiments.known_classes import ZeroShotResult
from zsda_core.figures import clouds, style
from zsda_core.figures.capls_curves import confusion_table
from zsda_core.figures.clouds import CIRCLE, DIAMOND, STAR, TRIANGLE, at
from zsda_core.figures.names import clipped
from zsda_core.figures.style import key_entry, text, texts
from zsda_core.inspection.capls_history import confusion
from zsda_core.inspection.layouts import Drawn, Layout

_MOST_NAMED_CLASSES = 40


def projection(
    result: ZeroShotResult,
    classes: np.ndarray,
    drawn: Drawn,
    layout: Layout,
    by_verdict: bool = False,
    titles: Sequence[str] = (),
) -> go.Figure:
    """Test rows among the sources. Unseen classes have triangles for rows and stars for means."""
    data = result.data
    source, test = np.split(layout.places, [len(drawn.source)])
    truth = data.y[drawn.target]
    predicted = result.predicted[np.searchsorted(result.test_rows, drawn.target)]
    known_rows, known_means = np.isin(truth, result.known), np.isin(classes, result.known)
    if by_verdict:
        paints = [{"color": style.GREY}, style.shades(predicted == truth, clouds.WRONG_RIGHT)]
    else:
        paints = [clouds.by_class(data, rows) for rows in drawn]
    shapes = {"symbol": np.where(known_rows, CIRCLE, TRIANGLE), "size": np.where(known_rows, 6, 9)}
    means = clouds.mean_points(data, classes, symbol=np.where(known_means, DIAMOND, STAR))
    means["marker"]["size"] *= np.where(known_means, 1, 1.5)
    traces = [
        clouds.source_points(data, drawn.source, **paints[0]) | at(source),
        clouds.row_points("target", data, drawn.target, **shapes, **paints[1])
        | {"text": texts(predicted), **at(test)}
        | {"hovertemplate": "%{hovertext}<br>predicted: %{text}<extra></extra>"},
        means | at(layout.means),
        key_entry("known"),
        key_entry("unseen", symbol=TRIANGLE),
        clouds.source_key(),
        clouds.mean_key(),
        key_entry("unseen mean", symbol=STAR, size=12, line={"color": style.INK, "width": 1}),
        *(clouds.verdict_key() if by_verdict else []),
    ]
    return clouds.cloud_figure(traces, [layout], titles)


def class_accuracies(results: Mapping[str, ZeroShotResult]) -> go.Figure:
    """Bars for the first named result and marks for any second: known classes, then unseen."""
    (name, first), *others = results.items()
    table = first.per_class.sort_values("known", ascending=False, kind="stable")
    places, names = np.arange(len(table)), texts(table.index)
    hover = "%{hovertext}: %{y:.1%}<extra></extra>"
    traces: list[style.Trace] = [
        {
            "uid": kind,
            "type": "bar",
            "name": f"{kind} classes",
            "showlegend": True,
            "x": places[part],
            "y": table["accuracy"].to_numpy()[part],
            "hovertext": [f"{text(name)} on {names[i]}" for i in places[part]],
            "hovertemplate": hover,
            "width": 0.75,
            "marker": {"color": colour, "pattern": {"shape": hatch, "fillmode": "overlay"}},
        }
        for kind, part, colour, hatch in (
            ("known", table["known"].to_numpy(), style.OURS, ""),
            ("unseen", ~table["known"].to_numpy(), style.CONTRAST, "/"),
        )
    ]
    traces += [
        {
            "uid": "baseline",
            "name": text(other_name),
            "showlegend": True,
            "x": places,
            "y": other.per_class["accuracy"][table.index].to_numpy(),
            "mode": "markers",
            "hovertext": [f"{text(other_name)} on {label}" for label in names],
            "hovertemplate": hover,
            "marker": {"color": style.INK, "size": 9 if len(table) <= 20 else 5, "symbol": DIAMOND},
        }
        for other_name, other in others
    ]
    axis = style.named_axis("class", clipped(table.index), _MOST_NAMED_CLASSES)
    return style.figure(
        traces,
        axis | clouds.tick_font(len(table)),
        {"title_text": "accuracy", "tickformat": ".0%", "range": [0, 1.04]},
    )


def mistakes(result: ZeroShotResult, classes: np.ndarray) -> go.Figure:
    """The test half's confusion matrix, with a star on each unseen class."""
    table = confusion(classes, result.data.y[result.test_rows], result.predicted)
    stars = np.where(np.isin(table.index, result.known), "", "★ ")
    marked = table.set_axis(np.char.add(stars, table.index.to_numpy(str)))
    return confusion_table(marked, "true class", "predicted")
