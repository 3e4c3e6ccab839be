"""The three kinds of shift between some domains, measured and put into words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.inspection.shift import columns
from zsda_core.inspection.shift.chance import TOO_FEW_GROUPS, can_tell
from zsda_core.inspection.shift.columns import DeadColumn
from zsda_core.inspection.shift.concept import ConceptShift, comparable, concept_shift
from zsda_core.inspection.shift.covariate import Separation, separation
from zsda_core.inspection.shift.label_mix import LabelShift, label_shift
from zsda_core.inspection.shift.sample import FEWEST_ROWS, MOST_DOMAINS, Sample
from zsda_core.words import in_digits, listing

_MOST_DEAD_LISTED = 4
_TOO_FEW_LABELS = "that needs labels in two domains"


@dataclass(frozen=True, eq=False, repr=False)
class ShiftReport:
    """What differs between domains.

    Attributes
    ----------
    kinds : dict
        Whether ``"covariate"``, ``"label"`` and ``"concept"`` shift were found. None means that
        it could not be tested, and ``findings`` says why.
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
    few_groups: dict[str, int]
    is_testable: bool

    def __repr__(self) -> str:
        return "\n".join([*self.findings.values(), *self.notes])

    @property
    def kinds(self) -> dict[str, bool | None]:
        covariate = self.covariate.found or not self.features.empty or bool(self.dead)
        label, concept = self.label, self.concept
        return {
            "covariate": _known(covariate, self.is_testable),
            "label": _known(label.found, not label.obstacle) if label else None,
            "concept": _known(concept.found, len(concept.tested) > 1) if concept else None,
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
        if self.few_groups:
            counts = listing(f"{name} has {count}" for name, count in self.few_groups.items())
            notes.append(
                f"Little could be seen in domains with fewer than {FEWEST_ROWS} groups ({counts}). "
                "A group counts once, however many rows it has, so only a very large shift would "
                "show there."
            )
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
        if self.kinds["covariate"] is None:
            return f"Covariate shift cannot be known: {TOO_FEW_GROUPS}."
        if not self.kinds["covariate"]:
            return (
                "No covariate shift found: neither a classifier nor any one feature tells the "
                "domains' rows apart by clearly more than chance."
            )
        text, pairs = "Covariate shift: the domains' rows differ.", self.covariate.pairs
        if self.covariate.found:
            (first, second), largest = pairs.index[0], pairs.iloc[0]
            text += (
                f" A classifier tells {first} from {second} with an AUC of {largest:.2f}, where "
                "0.5 is chance and 1 is always."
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
            return f"Label shift cannot be known: {_TOO_FEW_LABELS}."
        if (values := self.label.differing) is not None:
            form = ".3g"
            if self.label.of_classes:
                form = ".0%" if values.max() >= 0.1 else ".1%" if values.max() >= 0.01 else ".2%"
            least, most = in_digits(values.min(), form), in_digits(values.max(), form)
            return (
                f"Label shift: {values.name} runs from {least} in {values.idxmin()} "
                f"to {most} in {values.idxmax()}."
            )
        if self.label.obstacle:
            return f"Label shift cannot be known: {self.label.obstacle}."
        text = "No label shift found: the labels' mix differs by little, or by what chance allows."
        if self.label.untested:
            text += f" Too rare to be tested: {listing(self.label.untested)}."
        return text

    def _on_the_rule(self) -> str:
        if self.label is None:
            return f"Concept shift cannot be known: {_TOO_FEW_LABELS}."
        if self.concept is None:
            why = self.label.obstacle or "the domains have too few groups or classes in common"
            return f"Concept shift cannot be known: {why}."
        if self.concept.found:
            return (
                "Concept shift: like rows have other labels in other domains. Knowing a row's "
                f"domain removes {self.concept.gain:.0%} of a model's error."
            )
        if self.kinds["concept"] is None:
            return "Concept shift cannot be known: the domains have no like rows to compare."
        text = (
            "No concept shift found: knowing a row's domain does not clearly help to predict its "
            "label. Small domains can hide such a shift."
        )
        if untested := [name for name in self.label.sizes.index if name not in self.concept.tested]:
            text += f" Not tested, for want of like rows or of some class: {listing(untested)}."
        return text


def _known(found: bool, is_testable: bool) -> bool | None:
    return found if found or is_testable else None


def iter_shift_report(data: DomainDataset, domains: Names = None) -> Iterator[ShiftReport | None]:
    """None after each part of the work, and last the report."""
    rows = np.arange(len(data.X)) if domains is None else data.rows(domains)
    sample = Sample.of(data, rows)
    if sample is None:
        sizes = pd.Series(data.domain[rows]).value_counts()
        lack = f" with at least {FEWEST_ROWS} rows each" if len(sizes) > 1 else ", and there is one"
        raise ValueError(f"Shift needs two domains{lack}.")
    with _unchecked():
        covariate = separation(sample)
    yield None
    features = columns.differing_features(sample)
    # A blank corner of an image is no dead instrument.
    dead = [] if data.image_shape else columns.dead_columns(sample)
    yield None
    labelled = data.labelled_rows(sample.names)
    label = label_shift(data, labelled)
    yield None
    concept = None
    if label and (alike := comparable(data, labelled)):
        with _unchecked():
            # The first sample has its classifier already.
            concept = concept_shift(sample if np.array_equal(alike.rows, sample.rows) else alike)
    n_labels = pd.Series(data.domain[labelled]).value_counts()
    sizes = pd.Series(sample.sizes, sample.names)
    if label:
        sizes.update(label.sizes.clip(upper=sizes))
    yield ShiftReport(
        covariate,
        features,
        dead,
        label,
        concept,
        unlabelled=[name for name in sample.names if n_labels.get(name, 0) < FEWEST_ROWS],
        left_out=sorted(set(pd.unique(data.domain[rows])) - set(sample.names)),
        few_groups=sizes[sizes < FEWEST_ROWS].to_dict(),
        is_testable=can_tell(sample),
    )


def _unchecked() -> Any:
    """For hundreds of small fits, on rows that are already checked."""
    return config_context(assume_finite=True, skip_parameter_validation=True)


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
