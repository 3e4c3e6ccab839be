"""What a model says about itself: as plain values, and as lines for people."""

from typing import Any

from sklearn.base import is_classifier, is_regressor

from zsda_core.methods.built_in import entry_of
from zsda_core.methods.protocols import holds_training_rows
from zsda_core.metrics import METRICS
from zsda_core.words import listing

_MOST_NAMED = 40


def describe(model: Any) -> dict[str, Any]:
    """Its ``card_``, with what it predicts and what it needs. An older file has no card."""
    card, entry = getattr(model, "card_", None) or {}, entry_of(model)
    encoder = getattr(model, "data_encoder_", None)
    task = "classification" if is_classifier(model) else "regression"
    names = [str(name) for name in getattr(model, "feature_names_in_", [])]
    usual = {"method": entry.label if entry else type(model).__name__, "trained": None}
    known = {
        "task": task if is_classifier(model) or is_regressor(model) else "projection",
        "classes": model.classes_.tolist() if is_classifier(model) else None,
        "sources": model.source_domains_,
        "n_features": model.n_features_in_,
        "takes": "images" if encoder and encoder.images else "rows",
        "columns": encoder.columns if encoder else names,
        "roles": dict(encoder.earlier.roles) if encoder else {},
        "pretrained": encoder and encoder.pretrained,
        "holds_training_rows": holds_training_rows(model),
    }
    return usual | {"targets": [], "metric": None, "expected": None} | card | known


def card_lines(model: Any) -> dict[str, str]:
    """The same in words, under headings. They are plain text, and hold a user's names."""
    card = describe(model)
    label, domain = (card["roles"].get(role) for role in ("label_column", "domain_column"))
    answer = f"one of {listing(card['classes'], _MOST_NAMED)}" if card["classes"] else "a number"
    lines = {
        "Method": card["method"],
        "Predicts": None if card["task"] == "projection" else f"{label or 'the label'}: {answer}",
        "Advice": _advice(card),
        "Trained": card["trained"],
        "Sources": listing(card["sources"], _MOST_NAMED),
        "Targets in training": listing(card["targets"], _MOST_NAMED),
        "Needs": _needs(card),
        "Domain column": domain,
        "Pretrained network": card["pretrained"],
        "Holds training rows": "yes" if card["holds_training_rows"] else "no",
    }
    return {heading: str(text) for heading, text in lines.items() if text}


def _needs(card: dict[str, Any]) -> str:
    if card["takes"] == "images":
        return "images"
    if not card["columns"]:
        return f"{card['n_features']:,} columns of numbers, in the order of training"
    return f"the columns {listing(card['columns'], 200)}"


def _advice(card: dict[str, Any]) -> str | None:
    """The card may be a stranger's, so nothing in it is taken on trust."""
    if (metric := METRICS.get(str(card["metric"]))) is None:
        return None
    match card["expected"]:
        case {"low": float(low), "high": float(high)}:
            ends = f"{metric.text(low)} to {metric.text(high)}"
            return f"chosen by {metric.label}; four new domains in five should score {ends}"
    return f"chosen by {metric.label}; the sources gave no range for a new domain"
