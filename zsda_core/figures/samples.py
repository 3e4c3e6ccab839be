"""What the rows of a data set look like: as points, as a gallery of images, or counted by label."""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.utils.extmath import randomized_svd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.encoding.scaling import Preprocessor
from zsda_core.figures import images, names, style
from zsda_core.figures.style import Trace, figure, text, texts
from zsda_core.words import in_digits

# The most bars that count labels, and the most coloured parts in all of them.
_MOST_BARS, _MOST_PARTS = 150, 4500
# Plotly's numbers for a circle, a triangle, a square and a diamond; and for an open circle.
_SHAPES, _RING = (0, 5, 1, 2), 100


def is_flat(data: DomainDataset) -> bool:
    """Whether a picture can hold the rows exactly: two features and a class, or x and y."""
    return data.X.shape[1] == (2 if data.task == "classification" else 1)


def flat_places(data: DomainDataset, rows: np.ndarray) -> np.ndarray:
    if data.task == "classification":
        return data.X[rows, ::-1] if data.formant_chart else data.X[rows]
    return np.column_stack([data.X[rows, 0], data.y[rows].astype(float)])


def flat_titles(data: DomainDataset) -> list[str]:
    if data.task == "classification":
        titles = texts(data.feature_names or ["x₁", "x₂"])
        return titles[::-1] if data.formant_chart else titles
    return [text((data.feature_names or ["x"])[0]), "y"]


def label_texts(data: DomainDataset, rows: np.ndarray) -> list[str]:
    written: Callable[[Any], str] = str if data.task == "classification" else in_digits
    return [text(written(data.y[row])) if data.labelled[row] else "unlabelled" for row in rows]


def label_marker(data: DomainDataset, rows: np.ndarray) -> dict[str, object]:
    """Marker properties that show each row's label: a colour, and for a class a shape as well."""
    known = data.labelled[rows]
    colours, symbols = np.full(len(rows), style.GREY, dtype=object), np.full(len(rows), _RING)
    if known.any() and data.task == "classification":
        colours[known] = style.class_colours(data, data.y[rows[known]])
        symbols[known] = np.take(_SHAPES, style.class_codes(data, data.y[rows[known]]), mode="wrap")
    elif known.any():
        colours[known], symbols[known] = style.ordered_colours(data.y[rows[known]]), _SHAPES[0]
    return {"color": colours.tolist(), "symbol": symbols.astype(np.uint8)}


def with_sentences(hovers: list[str], data: DomainDataset, rows: np.ndarray) -> list[str]:
    """Each row's hover text above the start of its sentence, if the data have sentences."""
    if data.sentences is None:
        return hovers
    wrapped = (textwrap.wrap(sentence[:400], 60, max_lines=3) for sentence in data.sentences[rows])
    return ["<br>".join([top, *texts(lines)]) for top, lines in zip(hovers, wrapped, strict=True)]


def points(data: DomainDataset, rows: np.ndarray, places: np.ndarray, **marker: object) -> Trace:
    """Rows as points that name themselves on hover."""
    facts = zip(label_texts(data, rows), texts(data.domain[rows]), strict=True)
    return {
        "uid": "rows",
        "x": places[:, 0].astype(np.float32),
        "y": places[:, 1].astype(np.float32),
        "mode": "markers",
        "customdata": rows,
        "text": with_sentences([f"{y} · domain {domain}" for y, domain in facts], data, rows),
        "hoverinfo": "text",
        "marker": {"size": 6, "line": {"width": 0}, **marker},
    }


def scatter(data: DomainDataset, rows: np.ndarray, by_domain: bool) -> go.Figure:
    """The rows themselves if they are flat, and otherwise their first two principal components."""
    if is_flat(data):
        places, titles = flat_places(data, rows), flat_titles(data)
    else:
        places, titles = _principal(data.X[rows]), ["principal component 1", "component 2"]
    if by_domain:
        colours = style.domain_colours(data)
        marker: dict[str, object] = {"color": [colours[name] for name in data.domain[rows]]}
        entries: dict[object, dict[str, object]] = {
            name: {"color": colours[name]} for name in pd.unique(data.domain[rows])
        }
    else:
        marker, entries = label_marker(data, rows), _class_entries(data, rows)
    key = [style.key_entry(text(name), **look) for name, look in entries.items()]
    traces = [points(data, rows, places, opacity=0.75, **marker), *(key if len(key) <= 12 else [])]
    direction = {"autorange": "reversed"} if data.formant_chart else {}
    across, up = ({"title_text": title, **direction} for title in titles)
    return figure(traces, across, up)


def _class_entries(data: DomainDataset, rows: np.ndarray) -> dict[object, dict[str, object]]:
    if data.task != "classification":
        return {}
    known = rows[data.labelled[rows]]
    labels, first = np.unique(data.y[known], return_index=True)
    looks = pd.DataFrame(label_marker(data, known[first])).to_dict("records")
    return dict(zip(labels, looks, strict=True))


def _principal(X: np.ndarray) -> np.ndarray:
    X = Preprocessor.fit("auto", X).transform(X)
    left, sizes, _ = randomized_svd(X - X.mean(axis=0), min(2, *X.shape), random_state=0)
    return np.pad(left * sizes, [(0, 0), (0, 2 - len(sizes))])


def examples(data: DomainDataset, domain: str, count: int) -> np.ndarray:
    """``count`` rows of a domain, taking the classes in turn. A small domain repeats its rows."""
    rows = data.rows(domain)
    labels = pd.Series(data.y[rows]).astype(str)
    turn = labels.groupby(labels).cumcount()  # 0 for each class's first row, 1 for its second, …
    return np.resize(rows[np.lexsort([labels, turn])], count)


def gallery(
    data: DomainDataset,
    rows: np.ndarray,
    lines: Sequence[str],
    words: Sequence[str] | None = None,
) -> go.Figure:
    """Images of ``rows``, of shape (n_lines, n_columns), with a name per line.

    ``words``, one per image and ready for Plotly, stand under the images.
    """
    n_lines, n_columns = rows.shape
    pitch = 1.45 if words else 1.06
    column, line = (grid.ravel() for grid in np.meshgrid(range(n_columns), range(n_lines)))
    plain = [re.sub("<[^>]*>", "", word) for word in words or ()]
    marks: Trace = {
        "uid": "captions",
        "x": column + 0.5,
        "y": -pitch * line - (1.2 if words else 0.5),
        "mode": "text",
        "meta": style.NAMES,
        "text": words or "",
        "textfont": {"size": 14 if max(map(len, plain or [""])) <= 4 else 10},
        "customdata": rows.ravel(),
        "hovertext": label_texts(data, rows.ravel()),
        "hoverinfo": "text",
    }
    strip = {"xref": "x", "yref": "y", "x": 0, "sizex": n_columns, "sizey": 1, "sizing": "stretch"}
    fixed = {"showgrid": False, "fixedrange": True, "constrain": "domain"}
    return figure(
        [marks],
        {**fixed, "visible": False, "range": [0, n_columns]},
        {
            **fixed,
            "range": [-pitch * n_lines, 0],
            "scaleanchor": "x",
            "tickvals": -pitch * np.arange(n_lines) - 0.5,
            "ticktext": texts(lines),
        },
        images=[
            {**strip, "source": images.sheet(data, part, n_columns).url, "y": -pitch * i}
            for i, part in enumerate(rows)
        ],
    )


def label_counts(data: DomainDataset, domains: Sequence[str]) -> go.Figure:
    """A bar per domain, divided by class; for regression, by tenth of the labels' range."""
    title = "domain"
    if len(domains) > _MOST_BARS:
        title += f" ({_MOST_BARS} of {len(domains):,})"
        domains = [domains[i] for i in style.sample_rows(np.arange(len(domains)), _MOST_BARS)]
    rows = data.rows(domains)
    known = rows[data.labelled[rows]]
    labels = pd.Series(data.y[known])
    if data.task == "regression" and len(known):
        labels = pd.cut(labels.astype(float), 10).map(lambda part: float(f"{part.mid:.3g}"))
    counts = pd.crosstab(data.domain[known], labels.to_numpy()).reindex(domains, fill_value=0)
    room = min(_MOST_PARTS // len(domains), _MOST_BARS)
    rare = counts.columns.difference(counts.sum().nlargest(room).index)
    kinds = counts.columns.drop(rare).to_numpy()
    if data.task == "classification":
        colours = style.class_colours(data, kinds)
    else:
        colours = style.ordered_colours(kinds) if len(kinds) else []
    parts = [(text(k), counts[k], colour) for k, colour in zip(kinds, colours, strict=True)]
    if len(rare):
        parts.append((f"{len(rare):,} rarer classes", counts[rare].sum(axis=1), style.GREY))
    if len(known) < len(rows):
        blank = pd.Series(data.domain[np.setdiff1d(rows, known)]).value_counts()
        parts.append(("unlabelled", blank.reindex(domains, fill_value=0), style.GRID))
    short = names.labels(domains)
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": count.to_numpy(),
            "hovertext": [f"{name}: {n} in {at}" for at, n in zip(short, count, strict=True)],
            "hoverinfo": "text",
            "marker": {"color": colour, "line": {"color": style.PAPER, "width": 0.5}},
            "showlegend": len(parts) <= 12,
        }
        for name, count, colour in parts
    ]
    downward = style.named_axis(title, domains) | {"autorange": "reversed"}
    key = "label near" if data.task == "regression" else "label"
    return figure(bars, {"title_text": "rows"}, downward, barmode="stack", legend_title_text=key)


def captions(data: DomainDataset, labels: np.ndarray) -> list[str]:
    """Labels that fit under images."""
    if data.classes is None:
        return [in_digits(value) for value in labels]
    return names.labels([*data.classes, *labels])[len(data.classes) :]


def verdicts(data: DomainDataset, rows: np.ndarray, predicted: np.ndarray) -> list[str]:
    """A model's answers as captions, crossed where the class is wrong."""
    words = captions(data, predicted)
    if data.task == "regression":
        return words
    wrong = data.labelled[rows] & (data.y[rows] != predicted)
    cross = f'<b><span style="color:{style.CONTRAST}">✗ {{}}</span></b>'
    return [cross.format(word) if bad else word for word, bad in zip(words, wrong, strict=True)]


def answers(data: DomainDataset, rows: np.ndarray, predicted: np.ndarray) -> go.Figure:
    """A gallery with a model's answer under each image. Several lines of answers become frames."""
    words = [verdicts(data, rows.ravel(), line) for line in np.atleast_2d(predicted)]
    picture = gallery(data, rows, [""] * len(rows), words[-1])
    if len(words) > 1:
        picture.frames = [{"data": [{"text": line}]} for line in words]
    return picture.update_layout(margin={"l": 0, "t": 4, "b": 0})


def pixel_values(values: np.ndarray) -> go.Figure:
    """A signed value per pixel, as an image."""
    scale = [[0, style.OURS], [0.5, style.fade(style.GREY, 0.1)], [1, style.CONTRAST]]
    cells = {"type": "heatmap", "z": values, "zmid": 0, "colorscale": scale, "hoverinfo": "z"}
    down = {"visible": False, "autorange": "reversed", "scaleanchor": "x"}
    return figure([cells | {"colorbar": style.COLOUR_BAR}], {"visible": False}, down)
