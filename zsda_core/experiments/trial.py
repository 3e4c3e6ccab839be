"""One method on one split. The library, the commands, the pages and the tables all fit by this."""

import hashlib
import json
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from sklearn.utils.validation import has_fit_parameter

from zsda_core import __version__
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.encoding.summaries import SourceSummaries
from zsda_core.experiments.evaluation import Evaluation
from zsda_core.experiments.known_classes import (
    ZeroShotResult,
    named_classes,
    random_known_classes,
    split_target,
)
from zsda_core.experiments.split import Split
from zsda_core.methods.method import Method, OwnMethod
from zsda_core.methods.protocols import Model
from zsda_core.registry import baseline_settings, get_method, own_method
from zsda_core.subspace.centring import resolve_centring

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Trial:
    """A method with its settings, a split of a data set, and a seed.

    The target's labels are hidden from the fit, unless the trial is ``zero_shot``: it is then shown
    half of the rows of the ``known`` classes, which the seed draws if they are None.
    ``revealed`` asks for further scores, with that many target labels given after the fit.

    Examples
    --------
    >>> from zsda_core import load_dataset
    >>> trial = Trial.of("capls", Split.of(load_dataset("digit-sources"), "mnist"))
    >>> trial.run().score > trial.baseline().run().score
    True
    """

    name: str
    method: Method
    split: Split
    seed: int
    params: dict[str, Any]
    zero_shot: bool
    known: tuple[Any, ...] | None
    revealed: tuple[int, ...] = ()

    @classmethod
    def of(
        cls,
        method: Any,
        split: Split,
        seed: int = 0,
        params: Mapping[str, Any] | None = None,
        known: Iterable[Any] | None = None,
    ) -> Self:
        """The trial of a method's name, or of any estimator, under the protocol that suits it."""
        entry = get_method(method) if isinstance(method, str) else own_method(method)
        name = method if isinstance(method, str) else entry.label
        classes = None if known is None else tuple(known)
        zero_shot = entry.sees == "some labels"
        return cls(name, entry, split, seed, dict(params or {}), zero_shot, classes)

    @property
    def data(self) -> DomainDataset:
        return self.split.data

    def estimator(self) -> Any:
        return self.method.build(self.data.task, self.seed, **self.params)

    def baseline(self) -> "Trial | None":
        """The same trial of the method's baseline, if it has one."""
        name = self.method.baseline
        if name is None:
            return None
        params = baseline_settings(self.estimator(), name, self.data.task)
        return replace(self, name=name, method=get_method(name), params=params)

    def fit(self) -> Any:
        model = self.estimator()
        return self._with_recipe(model.fit(**self.fit_arguments(model)))

    def iter_fit(self) -> Iterator[Any]:
        """Fit one model, and yield it after each epoch or step; once, if the method has neither."""
        if not self.method.offers & {"epochs", "steps"}:
            yield self.fit()
            return
        model = self.estimator()
        for _ in model.iter_fit(**self.fit_arguments(model)):
            yield self._with_recipe(model)

    def _with_recipe(self, model: Any) -> Any:
        """The model, with all that it needs to be given raw rows, and to judge them."""
        if model.card_ is None:
            split = self.split
            model.data_encoder_ = self.data.encoder
            model.source_summaries_ = SourceSummaries.of(self.data, split.sources)
            model.card_ = {
                "method": self.name,
                "trained": datetime.now(UTC).isoformat(" ", timespec="seconds"),
                "sources": list(split.sources),
                "targets": list(split.targets),
                "rows": len(split.source_rows),
            }
        return model

    def fit_yielding(self, progress: T) -> Generator[T, None, Any]:
        """Return the fitted model, having yielded ``progress`` at each chance to stop."""
        for latest in self.iter_fit():
            model = latest
            yield progress
        return model

    def evaluate(self, model: Model) -> Evaluation:
        """Score a model on the rows that this trial holds out."""
        if not self.zero_shot:
            return Evaluation.of(model, self.data, self.split.target_rows)
        known, shown, test = self._zero_shot_rows
        return ZeroShotResult.of(model, self.data, test, known=known, labelled_rows=shown)

    def run(self) -> Evaluation:
        return self.evaluate(self.fit())

    def fit_arguments(self, model: Model) -> dict[str, Any]:
        """Keyword arguments for ``model.fit``, without any label that it may not see."""
        data, targets, sources = self.data, self.split.targets, self.split.sources
        rows, (X, y, sample_domain) = (
            data.packed_rows(targets, sources),
            data.pack(targets, sources),
        )
        if self.zero_shot:
            _, shown, _ = self._zero_shot_rows
            kept = (sample_domain >= 0) | np.isin(rows, shown)
            rows, X, y, sample_domain = rows[kept], X[kept], data.y[rows[kept]], sample_domain[kept]
        if data.feature_names:
            X = pd.DataFrame(X, columns=data.feature_names, copy=False)
        arguments: dict[str, Any] = {"X": X, "y": y, "sample_domain": sample_domain}
        if data.groups is not None and has_fit_parameter(model, "groups"):
            arguments["groups"] = data.groups[rows]
        if has_fit_parameter(model, "domain_names"):
            arguments["domain_names"] = data.domain_names
        return arguments

    @cached_property
    def _zero_shot_rows(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The known classes, the target rows that are shown with labels, and the test rows."""
        data, sources = self.data, self.split.sources
        if self.known is None:
            known = random_known_classes(data, None, self.seed, sources)
        else:
            known = named_classes(data, self.known)
        training, test = split_target(data, self.split.targets, sources)
        return known, training[np.isin(data.y[training], known)], test

    @cached_property
    def identity(self) -> dict[str, Any]:
        """All that the outcome depends on, with defaults spelt out: equal fits are one trial."""
        method, task = self.method, self.data.task
        settings = method.settings(task, self.seed, **self.params)
        if "subspace" in method.offers:
            # The paper's centring goes unsaid, as in trials that were stored before the choice.
            centring = resolve_centring(
                settings.pop("centring"), self.data.y[self.split.source_rows]
            )
            if centring != "paper":
                settings["centring"] = centring
        identity = {
            "zsda": __version__,
            "data": self.data.fingerprint,
            "targets": list(self.split.targets),
            "sources": list(self.split.sources),
            "seed": self.seed,
            "estimator": method.classifier if task == "classification" else method.regressor,
            "settings": {name: plain(value) for name, value in settings.items()},
        }
        if method.revision > 1:
            identity["revision"] = method.revision
        if self.known is not None:
            identity["known"] = sorted(map(str, self.known))
        if self.zero_shot and self.data.groups is not None:
            identity["halves"] = "of whole groups"
        if self.revealed:
            identity["revealed"] = list(self.revealed)
        if isinstance(method, OwnMethod):
            identity["own"] = [self.name, method.sees, method.file_digest]
        return identity

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(json.dumps(self.identity, sort_keys=True).encode()).hexdigest()[:32]

    def __str__(self) -> str:
        targets = self.split.targets
        held_out = targets[0] if len(targets) == 1 else f"{len(targets)} domains"
        return f"{self.name} on {self.data.name} for {held_out}, seed {self.seed}"


def plain(value: Any) -> Any:
    """A setting's value, fit for JSON."""
    return value if isinstance(value, str | int | float | None) else repr(value)
