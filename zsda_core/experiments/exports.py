"""What a user takes away: tables of results, and a script that repeats them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.experiments.evaluation import apply, domain_posterior, features_for, predict
from zsda_core.experiments.few_labels import predict_with_labels
from zsda_core.experiments.trial import Trial
from zsda_core.method import OwnMethod
from zsda_core.registry import get_method, offers

# Where a spreadsheet may begin a cell, as some split at semicolons and tabs, and then a formula.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+@-])")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def to_csv(frame: pd.DataFrame) -> str:
    """The table without its index. Text that a spreadsheet would run gets a leading apostrophe."""
    safe = frame.rename(columns=_as_text)
    for position, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, safe.iloc[:, position].map(_as_text))
    text: str = safe.to_csv(index=False, lineterminator="\r\n")
    return text


def _as_text(cell: Any) -> Any:
    if not isinstance(cell, str) or _PLAIN_NUMBER.fullmatch(cell):
        return cell
    return _FORMULA_START.sub(r"\1'", cell)


def _identify(data: DomainDataset, rows: np.ndarray) -> dict[str, np.ndarray]:
    ids: np.ndarray = rows if data.row_ids is None else data.row_ids[rows]
    return {"id": ids, "domain": data.domain[rows]}


def explain_ids(table: pd.DataFrame, data: DomainDataset) -> pd.DataFrame:
    """``table`` with a last column ``id_is``, if its ids only number the rows of a user's file.

    Without it, the numbers could be taken for those of patients, and joined to the wrong rows.
    """
    return table.assign(id_is="row number") if data.ids_are_row_numbers else table


def target_places(data: DomainDataset, targets: Names) -> dict[tuple[str, Any], int]:
    """For each target row's ``(domain, id)``, its place among them, as ``CAPLS.branch`` takes."""
    identity = _identify(data, data.rows(targets))
    names = zip(identity["domain"].tolist(), identity["id"].tolist(), strict=True)
    return {name: place for place, name in enumerate(names)}


def _edits(capls: Any, step: Any) -> dict[str, np.ndarray]:
    """For a branch with edits: each row's corrected label, and whether it is banned."""
    if not (capls.corrections_ or capls.banned_):
        return {}
    labels = step.fitted_labels.astype(object)
    labels[~step.corrected] = None
    return {"corrected_to": labels, "banned": step.banned}


def _truth(data: DomainDataset, rows: np.ndarray) -> dict[str, np.ndarray]:
    known = data.labelled[rows]
    labels = data.y[rows].astype(object)
    labels[~known] = None
    return {"label": labels} if known.any() else {}


def predictions_table(
    model: Any, data: DomainDataset, domains: Names, rows: np.ndarray | None = None
) -> pd.DataFrame:
    """``id, domain, predicted, confidence, label`` for the rows of ``domains``, or for ``rows``.

    ``id`` is the input's own, or else the row's index. ``confidence`` is left out for a method
    with no probabilities, and ``label`` where no row has one. A CAPLS branch with edits adds
    ``corrected_to`` and ``banned``, if these are the rows that it was fitted on.
    """
    rows = data.rows(domains) if rows is None else rows
    columns = _identify(data, rows) | {"predicted": predict(model, data, rows)}
    if "steps" in offers(model):
        # The score that ranks rows. Under structured prediction, it is not predict_proba's.
        step = model.steps_[-1]
        scores = step.class_scores(step.transform(features_for(model, data, rows)))
        columns["confidence"] = scores.max(axis=1)
        if np.array_equal(columns["predicted"], step.pseudo_labels):
            columns |= _edits(model, step)
    elif hasattr(model, "predict_proba"):
        columns["confidence"] = apply(model, "predict_proba", data, rows).max(axis=1)
    return pd.DataFrame(columns | _truth(data, rows))


def predictions_with_labels(model: Any, data: DomainDataset, domain: str) -> pd.DataFrame:
    """``id, domain, predicted, label`` for one domain, where the model is given all its labels."""
    rows = data.rows(domain)
    predicted, _ = predict_with_labels(model, data, domain, data.labelled_rows(domain))
    return pd.DataFrame(_identify(data, rows) | {"predicted": predicted} | _truth(data, rows))


def vectors_table(model: Any, data: DomainDataset, domains: Names = None) -> pd.DataFrame:
    """``domain, role, rows, mean_k, std_k``: the posterior of each domain, from all its rows."""
    if "domain vectors" not in offers(model):
        raise ValueError(f"{type(model).__name__} has no domain vectors; the latent methods do.")
    names = data.domain_names if domains is None else pd.unique(data.domain[data.rows(domains)])
    records = []
    for name in map(str, names):
        rows = data.rows(name)
        posterior = domain_posterior(model, data, name)
        role = "source" if name in model.source_domains_ else "unseen"
        records.append(
            {"domain": name, "role": role, "rows": len(rows)}
            | {f"mean_{k}": value for k, value in enumerate(posterior.mean, 1)}
            | {f"std_{k}": value for k, value in enumerate(posterior.std, 1)}
        )
    return pd.DataFrame(records)


def history_table(capls: Any, data: DomainDataset, targets: Names) -> pd.DataFrame:
    """``step, id, domain, pseudo_label, confidence, selected, label``: each row at each step.

    A branch with edits adds ``corrected_to`` and ``banned``.
    """
    if "steps" not in offers(capls):
        raise ValueError(f"{type(capls).__name__} has no steps; the CAPLS methods do.")
    rows = data.rows(targets)
    if (fitted := len(capls.steps_[0].pseudo_labels)) != len(rows):
        raise ValueError(
            f"The model was fitted on {fitted} target rows, and these are {len(rows)}."
        )
    identity, truth = _identify(data, rows), _truth(data, rows)
    steps = (
        pd.DataFrame(
            {
                "step": step.number,
                **identity,
                "pseudo_label": step.pseudo_labels,
                "confidence": step.confidence,
                "selected": step.selected,
                **_edits(capls, step),
                **truth,
            }
        )
        for step in capls.steps_
    )
    return pd.concat(steps, ignore_index=True)


def history_bytes(capls: Any, data: DomainDataset, targets: Names) -> int:
    """Roughly the size of ``history_table`` as CSV, from one step's names."""
    rows = data.rows(targets)
    names = [*_identify(data, rows).values(), data.y[rows], capls.steps_[-1].pseudo_labels]
    characters = sum(len(str(name)) for column in names for name in column.tolist())
    return len(capls.steps_) * (characters + 35 * len(rows))  # the numbers and the commas


_SCRIPT = """\
from zsda_core import load_dataset
{imports}
{methods}
data = load_dataset({data})
targets, sources = {split}
model = {model}
{report}
"""
_FIT = "fit_method({method}, data, targets, sources, {settings})"
_TO_AVERAGE = "from zsda_core.experiments.advice.average import average"
_TO_SCORE = "from zsda_core.experiments.run import evaluate, fit_method"
_TO_PREDICT = """\
from zsda_core.experiments.exports import explain_ids, predictions_table, to_csv
from zsda_core.experiments.run import fit_method"""

_ZERO_SHOT_SCRIPT = """\
from zsda_core import load_dataset
from zsda_core.experiments.zero_shot import run_zero_shot
{methods}
data = load_dataset({data})
targets, sources = {split}
result = run_zero_shot({method}, data, targets, sources, {settings})
names = ("known_accuracy", "unseen_accuracy", "harmonic_mean")
print({{name: getattr(result, name) for name in names}})
"""


def repeat_script(
    method: str,
    data_source: str | Mapping[str, Any],
    targets: Names,
    sources: Names = None,
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
    scored: bool = True,
    methods_file: Path | None = None,
) -> str:
    """A Python script that fits the method again and prints its scores, or else its predictions.

    ``data_source`` is a name or path, or a data set's ``origin``. For a method that sees some of
    the target's labels, ``params`` may hold ``known``. A user's own method is read from
    ``methods_file``, or else from a file of its name in the folder where the script runs.
    """
    template = _ZERO_SHOT_SCRIPT if get_method(method).sees == "some labels" else _SCRIPT
    fit = _fit_fields(method, seed, params or {})
    return template.format(
        **fit,
        **_data_fields(data_source, targets, sources, scored),
        model=_FIT.format(**fit),
        methods=_loading_lines(method, methods_file),
        imports=_TO_SCORE if scored else _TO_PREDICT,
    )


def average_script(trials: Sequence[Trial], with_paths: bool = False) -> str:
    """As ``repeat_script``, for the average of these trials, which share a split.

    ``with_paths`` names a user's file of methods by its path, and not by its name alone.
    """
    split = trials[0].split
    source, scored = split.data.origin or split.data.name, split.scored or not split.targets
    fits = (_FIT.format(**_fit_fields(each.name, each.seed, each.params)) for each in trials)
    loading = (
        _loading_lines(each.name, getattr(each.method, "file", None) if with_paths else None)
        for each in trials
    )
    return _SCRIPT.format(
        **_data_fields(source, split.targets, split.sources, scored),
        model="average([\n" + "".join(f"    {fit},\n" for fit in fits) + "])",
        methods="\n".join(dict.fromkeys(filter(None, loading))),
        imports=f"{_TO_AVERAGE}\n{_TO_SCORE if scored else _TO_PREDICT}",
    )


def _fit_fields(method: str, seed: int, params: Mapping[str, Any]) -> dict[str, str]:
    return {"method": _literal(method), "settings": ", ".join(_keywords({"seed": seed, **params}))}


def _data_fields(
    source: str | Mapping[str, Any], targets: Names, sources: Names, scored: bool
) -> dict[str, str]:
    reading = {"source": source} if isinstance(source, str) else dict(source)
    return {
        "data": ", ".join([_literal(reading.pop("source")), *_keywords(reading)]),
        "split": f"{_literal(targets)}, {_literal(sources)}",
        "report": report_line("model", scored),
    }


def _loading_lines(name: str, file: Path | None) -> str:
    method = get_method(name)
    if not isinstance(method, OwnMethod):
        return ""
    if method.file is None:
        return f"\n# First register the method {_literal(name)} here, by register_method.\n"
    path = str(file) if file else method.file.name
    return f"from zsda_core.registry import load_methods\n\nload_methods({_literal(path)})"


def report_line(variable: str, scored: bool) -> str:
    """The line of a script that prints what the model in ``variable`` makes of the targets."""
    if scored:
        return f"print(evaluate({variable}, data, targets).scores)"
    return f"print(to_csv(explain_ids(predictions_table({variable}, data, targets), data)))"


def _keywords(values: Mapping[str, Any]) -> list[str]:
    if odd := [name for name in values if not name.isidentifier()]:
        raise ValueError(f"{odd[0]!r} is not the name of a setting.")
    return [f"{name}={_literal(value)}" for name, value in values.items()]


def _literal(value: Any) -> str:
    """Python source for plain values, so that a name from a file can only ever be a string."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return repr(value)
