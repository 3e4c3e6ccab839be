"""The data sets that need no download, by name."""

from collections.abc import Callable

from zsda_core.datasets import digits, people, synthetic
from zsda_core.datasets.dataset import DomainDataset

BUILT_IN: dict[str, Callable[[], DomainDataset]] = {
    "rotated-digits": digits.rotated_digits,
    "rotated-digits-disjoint": digits.rotated_digits_disjoint,
    "tilted-digits": digits.tilted_digits,
    "digit-edges": digits.digit_edges,
    "digit-sources": digits.digit_sources,
    "vowels": people.vowels,
    "smartwatch": people.smartwatch,
    "turning-moons": synthetic.turning_moons,
    "drifting-curves": synthetic.drifting_curves,
}
