"""Each epoch's batches: shuffled rows, or sets of rows from one domain each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from zsda_core.nn.rows import TrainingRows

# The fewest rows in a set, where domains have that many.
MIN_SET_SIZE = 32


class Batch(NamedTuple):
    """What one update learns from.

    Attributes
    ----------
    x, y : tensors of shape (n_rows, n_features) and (n_rows,)
        In sets, (n_sets, set_size, n_features) and (n_sets, set_size).
    domain : tensor of shape (n_rows,), or (n_sets,) in sets
    domain_size : tensor like ``domain``
        The number of that domain's training rows.
    share : tensor like ``domain``
        The share of all training rows that the row or set stands for. The shares sum to 1.
    x_target : tensor of shape (n_rows, n_features), or None
        Unlabelled rows of the target, for a network that ``reads_target``, if there is one.
    """

    x: Tensor
    y: Tensor
    domain: Tensor
    domain_size: Tensor
    share: Tensor
    x_target: Tensor | None = None


class Sampler:
    """Deals training rows into batches. An epoch holds as many as there are, to the nearest batch.

    Where a batch has room, it holds one equal set from every source, so that no update pulls the
    network towards the sources that happened to be drawn. With more domains than that, they get
    sets in proportion to their size. Without ``in_sets`` a set is one row, which makes plain
    shuffled batches.
    """

    def __init__(
        self,
        rows: TrainingRows,
        batch_size: int,
        min_updates: int,
        in_sets: bool,
        device: torch.device | str = "cpu",
    ) -> None:
        self.in_sets, self.device = in_sets, device
        self.x, self.y = self._tensor(rows.X), self._tensor(rows.y)
        self.x_target = None if rows.X_target is None else self._tensor(rows.X_target)
        self.rows = np.concatenate(rows.by_domain(~rows.held_back))
        self.domain = rows.domain[self.rows]
        self.sizes = np.bincount(self.domain)
        batch_size = min(batch_size, len(self.rows))
        wanted = max(batch_size // len(self.sizes), MIN_SET_SIZE) if in_sets else 1
        self.set_size = int(min(wanted, batch_size, self.sizes.max()))
        self.every_source = in_sets and batch_size // self.set_size >= len(self.sizes)
        self.n_sets = len(self.sizes) if self.every_source else batch_size // self.set_size
        self.n_batches = max(round(len(self.rows) / batch_size), min_updates)

    def epoch(self, rng: np.random.Generator) -> Iterator[Batch]:
        domains = self._deal_domains(rng)
        indices = self._deal_rows(domains, rng)
        sizes = self.sizes[domains].astype(np.float32)
        # A domain that is drawn in proportion to its size has its weight already.
        weights = sizes if self.every_source else np.ones_like(sizes)
        shares = weights / weights.sum(axis=1, keepdims=True)
        shape = (self.n_sets, self.set_size) if self.in_sets else (self.n_sets,)
        rows = self._tensor(indices)
        labels = self.y[rows].view(-1, *shape)
        details = map(self._tensor, (domains, sizes, shares))
        for index, y, domain, size, share in zip(rows, labels, *details, strict=True):
            x = self.x.index_select(0, index).view(*shape, -1)
            yield Batch(x, y, domain, size, share, self._target_rows(x, rng))

    def _deal_domains(self, rng: np.random.Generator) -> np.ndarray:
        """Each set's domain, of shape (n_batches, n_sets)."""
        if self.every_source:
            return np.tile(np.arange(self.n_sets), (self.n_batches, 1))
        # Evenly spaced rows, from a random start, name the domains in proportion to their size.
        n_rows, n_sets = len(self.rows), self.n_batches * self.n_sets
        domains = self.domain[(np.arange(n_sets) * n_rows + rng.integers(n_rows)) // n_sets]
        # They are dealt round like cards, so that each batch spans the domains evenly.
        return rng.permuted(domains.reshape(self.n_sets, self.n_batches).T, axis=1)

    def _deal_rows(self, domains: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Row numbers, of shape (n_batches, n_sets * set_size).

        A domain's sets take its shuffled rows in turn, and start again when those run out.
        """
        shuffled = self.rows[np.argsort(self.domain + rng.random(len(self.rows)))]
        first_row = np.cumsum(self.sizes) - self.sizes
        domain = domains.reshape(-1, 1)
        earlier_sets = _count_earlier(domains.ravel()).reshape(-1, 1)
        place = (earlier_sets * self.set_size + np.arange(self.set_size)) % self.sizes[domain]
        return shuffled[first_row[domain] + place].reshape(self.n_batches, -1)

    def _target_rows(self, x: Tensor, rng: np.random.Generator) -> Tensor | None:
        if self.x_target is None:
            return None
        drawn = rng.integers(len(self.x_target), size=x.shape[:-1].numel())
        return self.x_target[self._tensor(drawn)]

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.device)


def _count_earlier(values: np.ndarray) -> np.ndarray:
    """For each entry, how many earlier ones equal it: [7, 3, 7, 7] gives [0, 0, 1, 2]."""
    order = np.argsort(values, kind="stable")
    counts = np.empty_like(order)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts
