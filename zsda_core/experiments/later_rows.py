"""What a command and a page both check when they give a model later rows."""

from collections.abc import Sequence
from dataclasses import replace

from sklearn.base import is_classifier, is_regressor

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.novelty import unlike_domains, unlike_warning
from zsda_core.methods.protocols import Model
from zsda_core.raw_frames import far_warnings, row_warnings
from zsda_core.words import listing


def check_predicts(model: Model) -> None:
    if not (is_classifier(model) or is_regressor(model)):
        raise ValueError("This file holds a projection, which makes no predictions.")


def check_same_task(model: Model, data: DomainDataset) -> None:
    task = "classification" if is_classifier(model) else "regression"
    if data.task != task and data.labelled.any():
        raise ValueError(f"The model is for {task}, but these data are for {data.task}.")


def check_same_encoding(model: Model, data: DomainDataset) -> None:
    """Refuse data whose features have the model's names or number, but were made in another way."""
    ours, theirs = getattr(model, "data_encoder_", None), data.encoder
    if ours is None or theirs is None:
        return
    made = {feature.name: replace(feature, median=None) for feature in theirs.features}
    differing = [f.column for f in ours.features if made.get(f.name) != replace(f, median=None)]
    if (ours.images, ours.sentences) != (theirs.images, theirs.sentences):
        differing = ["images" if ours.images else ours.sentence_column or "features"]
    if differing:
        raise ValueError(
            f"The model read {listing(dict.fromkeys(differing))} in another way than these data "
            "were read. On Compare, Use a saved model reads new rows as the model did."
        )


def prediction_warnings(model: Model, data: DomainDataset, targets: Sequence[str]) -> list[str]:
    """New categories, other units, too few rows and unusual domains. No label is read."""
    warnings = row_warnings(model, data, targets)
    # The sentence about units says more of a domain than that it is unusual.
    usual = [name for name in targets if not far_warnings(model, data, [name])]
    unlike = unlike_domains(model, data, usual) or {}
    if len(unlike) > 1:
        first = next(iter(unlike))
        others = listing(name for name in unlike if name != first)
        return [*warnings, f"{unlike_warning(first, unlike[first])} The same goes for {others}."]
    return [*warnings, *(unlike_warning(*each) for each in unlike.items())]
