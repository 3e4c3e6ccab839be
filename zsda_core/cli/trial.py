"""One ``zsda run``: a method, its settings and a split, checked before anything is fitted."""

from dataclasses import dataclass, replace
from typing import Any

from zsda_core.cli.report import Outcome
from zsda_core.cli.terminal import progress_bar
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.options import listing
from zsda_core.experiments.run import iter_fit
from zsda_core.experiments.zero_shot import run_zero_shot
from zsda_core.registry import baseline_settings, get_method, make_estimator


@dataclass(frozen=True)
class Trial:
    method: str
    data: DomainDataset
    targets: list[str]
    sources: list[str]
    seed: int
    params: dict[str, Any]
    known: list[str] | None

    @classmethod
    def checked(
        cls,
        method: str,
        data: DomainDataset,
        target: list[str] | None,
        sources: list[str] | None,
        seed: int,
        params: dict[str, Any],
        known: list[str] | None,
    ) -> "Trial":
        if not data.labelled.any():
            raise ValueError("No row has a label. Name the labels' column (--label-column).")
        target = target or [name for name in data.domain_names if name not in data.labelled_domains]
        sees = get_method(method).sees
        if not target and sees != "nothing":
            raise ValueError(f"{method} needs a --target, one of: {listing(data.domain_names)}.")
        if known and sees != "some labels":
            raise ValueError(f"--known does not apply to {method}, which sees no target labels.")
        settings = make_estimator(method, data.task).get_params()
        if unknown := params.keys() - settings.keys():
            raise ValueError(
                f"{method} has no setting {listing(unknown)}. It has: {', '.join(settings)}."
            )
        return cls(method, data, *data.roles(target, sources or None), seed, params, known or None)

    def estimator(self) -> Any:
        return make_estimator(self.method, self.data.task, self.seed, **self.params)

    def baseline(self) -> "Trial | None":
        """The same trial for the baseline."""
        name = get_method(self.method).baseline
        if name is None:
            return None
        settings = baseline_settings(self.estimator(), name, self.data.task)
        return replace(self, method=name, params=settings)

    def describe(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "targets": self.targets,
            "sources": self.sources,
            "seed": self.seed,
            "settings": {name: _plain(value) for name, value in self.params.items()},
        }

    def run(self) -> Outcome:
        method, split = get_method(self.method), (self.data, self.targets, self.sources)
        if method.sees == "some labels":
            result = run_zero_shot(self.method, *split, self.known, self.seed, **self.params)
            return Outcome(result.model, self.data, self.targets, result.test_rows, result)
        model = self.estimator()
        last = getattr(model, "max_epochs", getattr(model, "n_iter", 0))
        with progress_bar() as progress:
            for done, _ in enumerate(iter_fit(model, *split)):
                progress(method.label, done, last if isinstance(last, int) else 0)
        return Outcome(model, self.data, self.targets, self.data.rows(self.targets))


def _plain(value: Any) -> Any:
    return value if isinstance(value, str | int | float | None) else repr(value)
