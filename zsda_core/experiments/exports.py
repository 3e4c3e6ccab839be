"""What a user takes away: tables of predictions, domain vectors and CAPLS's steps."""

import re
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.experiments.evaluation import apply, domain_posterior, features_for, predict
from zsda_core.experiments.few_labels import predict_with_labels
from zsda_core.methods.protocols import (
    Model,
    SteppedModel,
    has_probabilities,
    has_steps,
    has_vectors,
)
from zsda_core.subspace.steps import Step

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


def _edits(capls: SteppedModel, step: Step) -> dict[str, np.ndarray]:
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
    model: Model, data: DomainDataset, domains: Names, rows: np.ndarray | None = None
) -> pd.DataFrame:
    """``id, domain, predicted, confidence, label`` for the rows of ``domains``, or for ``rows``.

    ``id`` is the input's own, or else the row's index. ``confidence`` is left out for a method
    with no probabilities, and ``label`` where no row has one. A CAPLS branch with edits adds
    ``corrected_to`` and ``banned``, if these are the rows that it was fitted on.
    """
    rows = data.rows(domains) if rows is None else rows
    columns = _identify(data, rows) | {"predicted": predict(model, data, rows)}
    if hasattr(model, "row_uncertainty"):
        columns |= model.row_uncertainty(features_for(model, data, rows), data.domain[rows])
    elif has_steps(model):
        # The score that ranks rows. Under structured prediction, it is not predict_proba's.
        step = model.steps_[-1]
        scores = step.class_scores(step.transform(features_for(model, data, rows)))
        columns["confidence"] = scores.max(axis=1)
        if np.array_equal(columns["predicted"], step.pseudo_labels):
            columns |= _edits(model, step)
    elif has_probabilities(model):
        columns["confidence"] = apply(model, "predict_proba", data, rows).max(axis=1)
    return pd.DataFrame(columns | _truth(data, rows))


def predictions_with_labels(model: Model, data: DomainDataset, domain: str) -> pd.DataFrame:
    """``id, domain, predicted, label`` for one domain, where the model is given all its labels."""
    rows = data.rows(domain)
    predicted, _ = predict_with_labels(model, data, domain, data.labelled_rows(domain))
    return pd.DataFrame(_identify(data, rows) | {"predicted": predicted} | _truth(data, rows))


def vectors_table(model: Model, data: DomainDataset, domains: Names = None) -> pd.DataFrame:
    """``domain, role, rows, mean_k, std_k``: the posterior of each domain, from all its rows."""
    if not has_vectors(model):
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


def history_table(capls: Model, data: DomainDataset, targets: Names) -> pd.DataFrame:
    """``step, id, domain, pseudo_label, confidence, selected, label``: each row at each step.

    A branch with edits adds ``corrected_to`` and ``banned``.
    """
    if not has_steps(capls):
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


def history_bytes(capls: SteppedModel, data: DomainDataset, targets: Names) -> int:
    """Roughly the size of ``history_table`` as CSV, from one step's names."""
    rows = data.rows(targets)
    names = [*_identify(data, rows).values(), data.y[rows], capls.steps_[-1].pseudo_labels]
    characters = sum(len(str(name)) for column in names for name in column.tolist())
    return len(capls.steps_) * (characters + 35 * len(rows))  # the numbers and the commas
