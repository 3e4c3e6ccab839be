"""A visitor's model file on a visitor's new rows: what the file says, and its predictions."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.limits import PUBLIC_LIMITS, Limits
from zsda_core.datasets.loading import load_upload
from zsda_core.datasets.notes import as_note
from zsda_core.experiments import later_rows
from zsda_core.experiments.exports import explain_ids, predictions_table
from zsda_core.experiments.run import evaluate
from zsda_core.figures.parts import Finding, Fold, Notice, Part, Table, Text
from zsda_core.methods.model_card import card_lines, describe
from zsda_core.metrics import METRICS
from zsda_core.readers.isolation import IsolatedReader
from zsda_core.views.cache import shared
from zsda_core.views.phrases import interval_remark, listed, plain
from zsda_core.views.vectors.model_limits import check_use, open_model
from zsda_core.visible import visible
from zsda_core.words import counted

_ROWS_SHOWN = 500
_PUBLIC_READER, _OWN_READER = IsolatedReader(megabytes=800), IsolatedReader()


@dataclass(frozen=True, eq=False)
class Files:
    """Uploaded files' contents, by name."""

    contents: dict[str, bytes]

    @cached_property
    def fingerprint(self) -> tuple[tuple[str, str], ...]:
        return tuple((n, hashlib.sha256(each).hexdigest()) for n, each in self.contents.items())


@dataclass(frozen=True, eq=False)
class Request:
    """A model, and rows that were read as its training rows were."""

    model: Any
    data: DomainDataset
    fingerprint: object


@dataclass(frozen=True, eq=False)
class Answer:
    """``table`` has every row's prediction, and ``parts`` tell of them."""

    table: pd.DataFrame
    parts: list[Part]


@shared
def model_in(file: Files, is_public: bool) -> Any:
    (content,) = file.contents.values()
    model = open_model(content, is_public)
    later_rows.check_predicts(model)
    return model


def card(model: Any) -> list[Part]:
    lines = (f"**{heading}:** {plain(text)}" for heading, text in card_lines(model).items())
    return [Text("  \n".join(lines))]


@shared
def request(file: Files, rows: Files, is_public: bool) -> Request:
    """Another process reads strangers' rows, and any .mat file, which can crash its parser."""
    model = model_in(file, is_public)
    like = getattr(model, "data_encoder_", None) or model
    if is_public:
        data = _PUBLIC_READER(load_upload, rows.contents, like, limits=PUBLIC_LIMITS)
        check_use(model, data)
    elif any(_may_hold_mat(name, content) for name, content in rows.contents.items()):
        data = _OWN_READER(load_upload, rows.contents, like, limits=Limits())
    else:
        data = load_upload(rows.contents, like)
    later_rows.check_same_task(model, data)
    return Request(model, data, (file.fingerprint, rows.fingerprint))


def _may_hold_mat(name: str, content: bytes) -> bool:
    """A zip lists its files' names as plain text."""
    return ".mat" in name.lower() or (name.lower().endswith(".zip") and b".mat" in content.lower())


def answer(asked: Request) -> Iterator[Answer]:
    model, data = asked.model, asked.data
    table = explain_ids(predictions_table(model, data, data.domain_names), data)
    warnings = later_rows.prediction_warnings(model, data, data.domain_names)
    parts: list[Part] = [_finding(model, data), *(Notice(plain(w), warns=True) for w in warnings)]
    shown = table.head(_ROWS_SHOWN).map(lambda cell: visible(cell) if type(cell) is str else cell)
    parts.append(Table(shown.rename(columns=visible), shows_index=False))
    if len(table) > _ROWS_SHOWN:
        parts.append(Text(f"These are the first {_ROWS_SHOWN}. The download has all.", small=True))
    if notes := [Text(plain(as_note(note).words), small=True) for note in data.notes]:
        parts.append(Fold("How the rows were read", notes))
    yield Answer(table, parts)


def _finding(model: Any, data: DomainDataset) -> Finding:
    """With any labels, it has the score: by the advice's metric, if the model was advised."""
    words = f"Predicted **{counted(len(data.X), 'row')}** of {listed(data.domain_names)}."
    found, advised = evaluate(model, data, data.domain_names), describe(model)["metric"]
    # Labels that the advice gave to the model are not among these.
    if not (n_scored := found.data.labelled.sum()):
        return Finding(f"{words} They have no labels to score against.")
    metric = METRICS.get(str(advised), found.metric)
    if metric.task != data.task or found.score_by(metric.name) is None:
        metric = found.metric
    score = f"**{metric.text(found.score_by(metric.name))}**.{interval_remark(found, metric)}"
    words += f" On the {n_scored:,} with a label, the {metric.label} is {score}"
    if seen := [name for name in data.labelled_domains if name in model.source_domains_]:
        words += f" It was trained on {listed(seen)}, so this is no test on a new domain."
    return Finding(words)
