"""What an experiment is made of: which fits fill which cell of a table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.metrics import METRICS
from zsda_core.registry import get_method
from zsda_core.reproduce.result_tables import Chart

T = TypeVar("T")
Grid = Literal["paper", "small"]

# What a paper prints, as {method: {case: (mean, spread or None)}}.
Printed = dict[str, dict[str, tuple[float, float | None]]]


@dataclass(frozen=True)
class Plan:
    """How thorough a run is.

    Parameters
    ----------
    trials : int, optional
        Seeds per cell; by default the paper's number. Methods that draw nothing run once.
    grid : {"paper", "small"}
        The settings from which source validation chooses.
    quick : bool
        A check that all runs: one trial and setting, two cases a table, and short training.
    """

    trials: int | None = None
    grid: Grid = "paper"
    quick: bool = False

    def __post_init__(self) -> None:
        if self.trials is not None and self.trials < 1:
            raise ValueError(f"trials must be 1 or more; got {self.trials}.")
        if self.grid not in ("paper", "small"):
            raise ValueError(f"grid must be paper or small; got {self.grid!r}.")

    def seeds(self, papers: int) -> range:
        return range(self.trials or (1 if self.quick else papers))

    def some(self, cases: Iterable[T]) -> list[T]:
        """All the cases, or the first and last in a quick run."""
        listed = list(cases)
        return [listed[0], listed[-1]] if self.quick and len(listed) > 2 else listed


@dataclass(frozen=True)
class Slot:
    """One figure of a cell: read from the candidate that does best on source validation.

    The figure is the score by the study's metric, unless ``reads`` takes another from the outcome,
    or ``combines`` makes one from the outcomes of all the candidates. Slots of one cell that differ
    in ``part`` are averaged.
    """

    case: str
    method: str
    seed: int
    candidates: Sequence[Trial]
    part: str = ""
    reads: Callable[[Outcome], float] | None = None
    combines: Callable[[Mapping[Trial, Outcome]], float] | None = None


@dataclass(frozen=True)
class Study:
    """One table. ``slots`` is given the data set named ``data``, and then any in ``more_data``.

    ``claim`` is the method that is expected to lead, by label. It is judged on the cases whose
    names end in ``judged_on``. ``spread`` says what varies under the ± sign. ``judge`` gives
    the findings of a study that has no such claim, from its means: cases down, and methods across.
    """

    id: str
    title: str
    data: str
    slots: Callable[..., Iterable[Slot]]
    case_label: str
    metric: str = "accuracy"
    chart: Chart = "points"
    spread: Literal["deviation", "error", "error over parts"] = "deviation"
    with_mean: bool = True
    claim: str | None = None
    judged_on: str = ""
    printed: Printed = field(default_factory=dict)
    quoted: Printed = field(default_factory=dict)
    notes: Sequence[str] = ()
    more_data: Sequence[str] = ()
    judge: Callable[[pd.DataFrame], list[str]] | None = None

    @property
    def data_names(self) -> list[str]:
        return [self.data, *self.more_data]

    @property
    def direction(self) -> int:
        """1 if a higher figure is better, and -1 if a lower one is."""
        return -1 if self.metric in METRICS and not METRICS[self.metric].higher_is_better else 1


def label(method: str) -> str:
    return get_method(method).label


def labelled_domains(data: DomainDataset) -> list[str]:
    """The domains that can be both trained on and scored."""
    names = data.labelled_domains
    if len(names) < 2:
        raise ValueError(
            f"This protocol needs two domains with labels, and {data.name} has {len(names)}."
        )
    return names


def each_left_out(data: DomainDataset) -> list[Split]:
    return [Split.of(data, name, name=name) for name in labelled_domains(data)]


def all_pairs(data: DomainDataset) -> list[Split]:
    names = labelled_domains(data)
    return [
        Split.of(data, target, source, f"{source} → {target}")
        for source in names
        for target in names
        if source != target
    ]
