"""The three kinds of shift between some domains, measured and put into words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.inspection.shift import columns, label_mix
from zsda_core.inspection.shift.columns import DeadColumn
from zsda_core.inspection.shift.concept import ConceptShift, concept_shift
from zsda_core.inspection.shift.covariate import Separation, separation
from zsda_core.inspection.shift.label_mix import LabelShift
from zsda_core.inspection.shift.sample import FEWEST_ROWS, MOST_DOMAINS, Sample
from zsda_core.words import listing

_MOST_DEAD_LISTED = 4


@dataclass(frozen=True, eq=False, repr=False)
class ShiftReport:
    """What differs between domains.

    Attributes
    ----------
    kinds : dict
        Whether ``"covariate"``, ``"label"`` and ``"concept"`` shift were found. None means that
        too few domains have labels to tell.
    findings : dict
        A sentence or two on each of those.
    notes : list of str
        Dead columns, and what cannot be known.
    features : DataFrame
        The features that differ, most first, with the share of their variation between domains.
    dead : list of DeadColumn
    covariate, label, concept
        The figures behind each finding.
    """

    covariate: Separation
    features: pd.DataFrame
    dead: list[DeadColumn]
    label: LabelShift | None
    concept: ConceptShift | None
    unlabelled: list[str]
    left_out: list[str]

    def __repr__(self) -> str:
        return "\n".join([*self.findings.values(), *self.notes])

    @property
    def kinds(self) -> dict[str, bool | None]:
        return {
            "covariate": self.covariate.found or not self.features.empty or bool(self.dead),
            "label": self.label.found if self.label else None,
            "concept": self.concept.found if self.concept else None,
        }

    @property
    def findings(self) -> dict[str, str]:
        return {
            "covariate": self._on_covariates(),
            "label": self._on_labels(),
            "concept": self._on_the_rule(),
        }

    @property
    def notes(self) -> list[str]:
        return [*self.dead_notes, *self.limits]

    @property
    def dead_notes(self) -> list[str]:
        notes = [
            f"{dead.feature} is {dead.value:g} in all {dead.rows:,} rows of {dead.domain}, though "
            "it varies elsewhere. It may not have been measured there."
            for dead in self.dead[:_MOST_DEAD_LISTED]
        ]
        if (more := len(self.dead) - _MOST_DEAD_LISTED) > 0:
            notes.append(f"In {more:,} more cases, a column is constant in one domain.")
        return notes

    @property
    def limits(self) -> list[str]:
        notes = []
        if self.unlabelled:
            notes.append(
                f"Whether the labels' mix or rule differs in {listing(self.unlabelled)} cannot be "
                f"known without at least {FEWEST_ROWS} labels there."
            )
        if self.left_out:
            notes.append(
                f"Left out: {listing(self.left_out)}. Only the {MOST_DOMAINS} largest domains are "
                f"compared, and none with fewer than {FEWEST_ROWS} rows."
            )
        return notes

    def as_dict(self) -> dict[str, Any]:
        """Plain values, fit for JSON."""
        label, concept = self.label, self.concept
        return {
            "kinds": self.kinds,
            "findings": self.findings,
            "notes": self.notes,
            "auc": self.covariate.auc.round(3).to_dict("index"),
            "features": self.features[["feature", "share"]].to_dict("records"),
            "dead_columns": [dead._asdict() for dead in self.dead],
            "labels": label.by_domain.rename(columns=str).to_dict("index") if label else None,
            "concept_gain": concept.gain if concept else None,
        }

    def _on_covariates(self) -> str:
        if not self.kinds["covariate"]:
            return "No covariate shift found: a classifier cannot tell the domains' rows apart."
        pairs = self.covariate.pairs
        (first, second), largest = pairs.index[0], pairs.iloc[0]
        text = (
            f"Covariate shift: the domains' rows differ. A classifier tells {first} from {second} "
            f"with an AUC of {largest:.2f}, where 0.5 is chance and 1 is always."
        )
        if len(pairs) > 1:
            text += f" A typical pair has {pairs.median():.2f}."
        if not self.features.empty:
            text += f" Differing most: {', '.join(self.features['feature'].head(3))}."
        if self.kinds["label"]:
            text += " Part of this may follow from the label shift."
        return text

    def _on_labels(self) -> str:
        if self.label is None:
            return "Label shift cannot be known: that needs labels in two domains."
        if not self.label.found:
            return "No label shift found: the labelled domains have a like mix of labels."
        table = self.label.by_domain
        values = table.iloc[:, int(np.argmax(table.max() - table.min()))]
        what, form = f"the share of {values.name}", ".0%"
        if table.shape[1] == 1:
            what, form = "the mean label", ".3g"
        return (
            f"Label shift: {what} runs from {values.min():{form}} in {values.idxmin()} to "
            f"{values.max():{form}} in {values.idxmax()}."
        )

    def _on_the_rule(self) -> str:
        if self.concept is None:
            return "Concept shift cannot be known: that needs labels in two domains."
        if not self.concept.found:
            return (
                "No concept shift found: knowing a row's domain does not help to predict its "
                "label. Small domains, or ones with no rows in common, can hide such a shift."
            )
        return (
            "Concept shift: like rows have other labels in other domains. Knowing a row's domain "
            f"removes {self.concept.gain:.0%} of a model's error."
        )


def iter_shift_report(data: DomainDataset, domains: Names = None) -> Iterator[ShiftReport | None]:
    """None after each part of the work, and last the report."""
    rows = np.arange(len(data.X)) if domains is None else data.rows(domains)
    asked = [str(name) for name in pd.unique(data.domain[rows])]
    sample = Sample.of(data, asked)
    covariate = separation(sample)
    yield None
    features = columns.differing_features(sample)
    # A blank corner of an image is no dead instrument.
    dead = [] if data.image_shape else columns.dead_columns(sample)
    yield None
    part = label_mix.labelled_part(sample)
    labelled = {sample.names[index] for index in np.unique(sample.domain[part])}
    label, concept = None, None
    if len(labelled) > 1:
        label = label_mix.label_shift(sample, part)
        concept = concept_shift(sample, part, covariate.guessed)
    unlabelled = [name for name in sample.names if name not in labelled]
    left_out = sorted(set(asked) - set(sample.names))
    yield ShiftReport(covariate, features, dead, label, concept, unlabelled, left_out)


def shift_report(data: DomainDataset, domains: Names = None) -> ShiftReport:
    """Look for covariate, label and concept shift between ``domains``, by default all.

    Returns
    -------
    ShiftReport

    Examples
    --------
    >>> from zsda_core import load_dataset
    >>> shift_report(load_dataset("turning-moons"), ["0", "90"]).kinds
    {'covariate': True, 'label': False, 'concept': True}
    """
    *_, report = iter_shift_report(data, domains)
    assert report is not None
    return report
