"""Methods that adapt to each domain as they predict it, and what they do with very few rows."""

import warnings
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from zsda_core.validation import are_names, rows_by_domain
from zsda_core.words import listing

# Fewer rows than this say more about themselves than about their domain.
FEWEST_ROWS = 5


class AdaptsToEachDomain:
    """``_adapt`` sums up a domain's rows in one array, such as their mean: its adaptation.

    So a prediction depends on the whole set of a domain's rows: never predict in batches. A domain
    with too few gets the adaptation that the fit stored under its name, or else none.
    """

    fewest_rows_: int = FEWEST_ROWS
    adapted_domains_: np.ndarray
    adaptations_: np.ndarray

    def _adapt(self, rows: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _store_adaptations(self, domains: Mapping[str, np.ndarray]) -> None:
        """Keep that of each of these domains, by name, that has enough rows."""
        names = [name for name, rows in domains.items() if len(rows) >= self.fewest_rows_]
        self.adapted_domains_ = np.array(names, dtype=object)
        self.adaptations_ = np.array([self._adapt(domains[name]) for name in names])

    def _adaptation(self, rows: np.ndarray, name: str = "") -> np.ndarray | None:
        if len(rows) >= self.fewest_rows_:
            return self._adapt(rows)
        stored = self.adaptations_[self.adapted_domains_ == name]
        return stored[0] if len(stored) else None

    def _in_each_domain(
        self,
        function: Callable[[np.ndarray, np.ndarray | None], np.ndarray],
        X: np.ndarray,
        sample_domain: ArrayLike | None,
    ) -> np.ndarray:
        """``function(rows, adaptation)`` for each domain's rows, in the order of ``X``."""
        domains = rows_by_domain(sample_domain, len(X))
        # Tables, commands and pages name their domains, and list this among their own warnings.
        if not are_names(sample_domain):
            for message in self.domain_warnings({d: len(rows) for d, rows in domains.items()}):
                warnings.warn(message, UserWarning, stacklevel=2)
        answers = [
            function(X[rows], self._adaptation(X[rows], name)) for name, rows in domains.items()
        ]
        result = np.empty((len(X), *answers[0].shape[1:]), answers[0].dtype)
        result[np.concatenate(list(domains.values()))] = np.concatenate(answers)
        return result

    def domain_warnings(self, sizes: Mapping[str, int]) -> list[str]:
        """What becomes of those domains that have too few rows, given each one's number."""
        return few_rows_warnings(sizes, self._fate_of_few_rows)

    def _fate_of_few_rows(self, name: str) -> str:
        if self.fewest_rows_ < FEWEST_ROWS:
            return "this older model centres them on themselves. Train it again"
        if name in self.adapted_domains_.tolist():
            return "the model adapts as it did to that domain's rows in training"
        return "the model predicts them without adapting"


def few_rows_warnings(sizes: Mapping[str, int], fate: Callable[[str], str]) -> list[str]:
    """A sentence for each ``fate`` among the domains with fewer than ``FEWEST_ROWS`` rows."""
    fates: dict[str, list[str]] = {}
    for name in (name for name, size in sizes.items() if size < FEWEST_ROWS):
        fates.setdefault(fate(name), []).append(name or "the domain")
    return [
        f"There are fewer than {FEWEST_ROWS} rows of {listing(names)}, so {what}."
        for what, names in fates.items()
    ]
