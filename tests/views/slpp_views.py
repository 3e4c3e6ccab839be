"""For the tests of the Subspace, CAPLS and Unseen classes views: a link in, and what is seen."""

import json
import re

from zsda_core.figures.parts import Caption, Chart, Columns, Fold, Strip, Table
from zsda_core.views.link import Link, as_texts


def link_to(upload=None, **settings):
    query = {name.replace("_", "-"): as_texts(value) for name, value in settings.items()}
    if upload is None:
        return Link.of(query)
    return Link.of(query | {"data": ["upload"]}, uploads={"upload": upload})


def _leaves(parts):
    for part in parts:
        if isinstance(part, Columns):
            yield from _leaves(inner for column in part.columns for inner in column)
        elif isinstance(part, Fold | Strip):
            yield from _leaves(part.parts)
        else:
            yield part


class Seen:
    def __init__(self, parts):
        parts = list(_leaves(parts))
        self.text = "\n".join(part.markdown for part in parts if hasattr(part, "markdown"))
        self.warnings = [part.markdown for part in parts if getattr(part, "warns", False)]
        self.charts = {p.key: json.loads(p.figure) for p in parts if isinstance(p, Chart)}
        self.tables = [part.frame for part in parts if isinstance(part, Table)]
        self.captions = [part.texts for part in parts if isinstance(part, Caption)]

    def assert_safe(self):
        assert self.charts
        assert "<b>" not in json.dumps(self.charts) + self.text


def percentages(text, words):
    sentence = next(line for line in text.splitlines() if words in line)
    return [float(figure) for figure in re.findall(r"([\d.]+)%", sentence)]
