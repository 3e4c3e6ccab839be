"""The advice as one page for a colleague. It opens offline, prints, and holds no rows of data."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from zsda_core import __version__
from zsda_core.datasets.notes import WARNING, as_note
from zsda_core.experiments.advice.advise import Advice
from zsda_core.experiments.advice.command import advice_command
from zsda_core.experiments.scripts import advice_script
from zsda_core.experiments.split import Split
from zsda_core.figures.parts import Finding, Fold, Part, Table, Text
from zsda_core.metrics import Metric
from zsda_core.nn.rows import group_numbers
from zsda_core.views import shift
from zsda_core.views.compare import advice as advice_view
from zsda_core.views.phrases import listed, plain
from zsda_core.views.saved_page import fill, shared_files
from zsda_core.visible import visible
from zsda_core.words import counted

_MOST_NAMES = 30


def report_html(advice: Advice) -> str:
    """A single HTML file: the verdict, the evidence for it, and how to repeat it."""
    command = advice_command(advice)
    sections: dict[str, Sequence[Part]] = {
        "The verdict": [Finding(plain(advice.findings[0])), *advice_view.reasons(advice)],
        "How the data were read": _reading(advice.split),
        "What shifted": _shift(advice.split),
        "The ranking": _ranking(advice),
        "What to expect": [_expectation(advice), *advice_view.outcome(advice)],
        "Warnings": _warnings(advice),
        "How to repeat it": [Text(_how_to_run(advice, command))],
    }
    return fill(
        "report.html",
        title=f"Advice on {visible(advice.split.data.name)}",
        sections={heading: list(map(_opened, parts)) for heading, parts in sections.items()},
        code=command or advice_script(advice),
        version=__version__,
        files=shared_files(),
    )


def _opened(part: Part) -> Part:
    """Nothing unfolds on paper."""
    return replace(part, is_open=True) if isinstance(part, Fold) else part


def _bullets(lines: Sequence[str]) -> Text:
    return Text("\n".join(f"- {line}" for line in lines))


def _reading(split: Split) -> list[Part]:
    data = split.data
    n_rows, n_features = data.X.shape
    size = f"{counted(n_rows, 'row')}, {data.labelled.sum():,} of them labelled"
    if data.groups is not None:
        size += f", in {counted(group_numbers(data.groups, n_rows).max() + 1, 'group')}"
    names = f": {listed(data.feature_names, _MOST_NAMES)}" if data.feature_names else ""
    facts = [
        f"{size}.",
        f"{counted(n_features, 'feature')}{names}.",
        "The labels are numbers."
        if data.classes is None
        else f"Classes: {listed(data.classes, _MOST_NAMES)}.",
        f"{counted(len(split.sources), 'source')}: {listed(split.sources, _MOST_NAMES)}.",
        f"To predict: {listed(split.targets, _MOST_NAMES) or 'a domain yet to come'}.",
    ]
    notes = [as_note(note) for note in data.notes]
    return [_bullets(facts + [plain(note.words) for note in notes if note.kind == "remark"])]


def _shift(split: Split) -> list[Part]:
    *_, report = shift.report_on(split.data, [*split.sources, *split.targets])
    assert report is not None
    if isinstance(report, str):
        return [Text(f"Shift could not be tested. {plain(report)}")]
    parts = [
        *shift.verdict(report),
        _bullets([plain(line) for line in (*report.findings.values(), *report.limits)]),
    ]
    if report.covariate.found:
        parts += [shift.matrix(report, 380), Text("Each pair's AUC. Darker is less alike.", True)]
    if report.label and report.label.found:
        labelled = list(report.label.sizes.index)
        parts.append(shift.counts(split.data, labelled, min(150 + 14 * len(labelled), 700)))
    return parts


def _between(metric: Metric, low: float, high: float) -> str:
    return "none" if np.isnan(low) else f"{metric.text(low)} to {metric.text(high)}"


def _ranking(advice: Advice) -> list[Part]:
    metric, ranking = advice.metric, advice.ranking
    lines = [
        (
            visible(row.label),
            metric.text(row.score),
            _between(metric, row.low, row.high),
            "chosen" if row.method in advice.chosen else "tied" if row.tied else "",
        )
        for row in ranking.itertuples()
    ]
    return [
        replace(advice_view.ranking(advice), height=130 + 22 * len(ranking)),
        Table(pd.DataFrame(lines, columns=["method", metric.label, "95% interval", ""]), False),
        advice_view.assumptions(ranking["method"].tolist(), advice.aside),
    ]


def _expectation(advice: Advice) -> Text:
    metric = advice.metric
    return _bullets(
        [
            f"The model's {metric.label} on held-out sources: **{metric.text(advice.score)}** "
            f"(95% interval: {_between(metric, *advice.interval)}).",
            f"Four new domains in five should score **{_between(metric, *advice.expected)}**."
            if advice.expected
            else "These sources give no range for a new domain.",
        ]
    )


def _warnings(advice: Advice) -> list[Part]:
    notes = map(as_note, advice.split.data.notes)
    on_reading = [note.words.removeprefix(WARNING) for note in notes if note.kind == "warning"]
    doubts = advice_view.doubts(replace(advice, warnings=[*advice.warnings, *on_reading]))
    return doubts or [Text("None.")]


def _how_to_run(advice: Advice, command: str | None) -> str:
    if command:
        return "Run this where the data lie, and add `--report FILE.html` for this page."
    if advice.split.data.origin:
        return "Run this in Python, where the data lie."
    return "These data came from memory. Run this in Python, with yours in place of `load_dataset`."
