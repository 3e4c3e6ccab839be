"""The Compare page's settings. Each of its tabs has its own."""

from dataclasses import dataclass
from typing import Self

from zsda_core.experiments.advice.contest import Contest, usual_metric
from zsda_core.experiments.split import Split
from zsda_core.files import ASSETS
from zsda_core.metrics import METRICS
from zsda_core.registry import METHODS, listed_in
from zsda_core.reproduce.comparison import suited_methods
from zsda_core.reproduce.result_tables import Table, read_results
from zsda_core.views.cache import shared
from zsda_core.views.link import Link, optional, within
from zsda_core.views.settings import Group, Settings
from zsda_core.views.split_choice import UPLOAD, SplitChoice

STORED, ADVICE, OWN = "The papers' experiments", "Advice", "Run your own"
SAVED = "Use a saved model"

_ORDERED = {"auto": None, "yes": True, "no": False}
_LABELS = {"auto": None, "none": False, "1": 1, "5": 5, "10": 10, "all": True}


@shared
def stored_tables() -> dict[str, Table]:
    return {table.id: table for table in read_results(ASSETS / "results.json")}


@dataclass(frozen=True)
class Comparison(Group):
    """Each of ``methods`` is fitted ``trials`` times, and a network for ``length`` epochs."""

    methods: tuple[str, ...]
    trials: int
    length: int


@dataclass(frozen=True)
class Question(Group):
    """What the advice is asked. ``labels`` is None where the held-out domains have none."""

    metric: str
    ordered: str
    labels: str | None

    @classmethod
    def read(cls, link: Link, split: Split) -> Self:
        data = split.data
        metrics = [name for name, metric in METRICS.items() if metric.task == data.task]
        return cls(
            link.choice("metric", metrics, usual_metric(split).name, under=data),
            link.choice("ordered", list(_ORDERED), under=data),
            link.choice("labels", list(_LABELS), under=data) if split.scored else None,
        )

    def contest(self, split: Split) -> Contest:
        metric = None if self.metric == usual_metric(split).name else self.metric
        use_labels = _LABELS[self.labels or "auto"]
        return Contest(split, metric=metric, ordered=_ORDERED[self.ordered], use_labels=use_labels)


@dataclass(frozen=True)
class CompareSettings(Settings):
    """``view`` is the tab. With ``simplest``, that many methods are ranked without a click."""

    page = "compare"

    view: str
    experiment: str | None = None
    table: str | None = None
    chosen: SplitChoice | None = None
    comparison: Comparison | None = None
    question: Question | None = None
    simplest: int | None = None

    @classmethod
    def read(cls, link: Link) -> Self:
        is_on_upload = link.chosen.get("data", [""])[-1].startswith(UPLOAD)
        views = [ADVICE, OWN, STORED] if is_on_upload else [STORED, ADVICE, OWN]
        view = link.choice("view", [*views, SAVED])
        if view == SAVED:
            return cls(view)
        if view == STORED:
            return cls._read_stored(link)
        chosen = SplitChoice.read(link, "vowels") if view == ADVICE else SplitChoice.read(link)
        # With no held-out label there is nothing to compare by, and the advice stands in.
        if view == ADVICE or not chosen.split.scored:
            simplest = link.read("simplest", None, optional(within(1, len(METHODS))))
            question = Question.read(link, chosen.split)
            return cls(view, chosen=chosen, question=question, simplest=simplest)
        offered = suited_methods(chosen.split.data, convolutions=not link.is_public)
        usual = [name for name in listed_in("compare") if name in offered]
        comparison = Comparison(
            link.choices("methods", offered, usual, under=offered),
            link.choice("trials", [1, 2, 3, 5, 10], default=3),
            link.choice("length", [20, 50, 100, 200, 300], default=100),
        )
        return cls(view, chosen=chosen, comparison=comparison)

    @classmethod
    def _read_stored(cls, link: Link) -> Self:
        tables = stored_tables().values()
        experiment = link.choice("experiment", list(dict.fromkeys(t.experiment for t in tables)))
        its_tables = [table.id for table in tables if table.experiment == experiment]
        return cls(STORED, experiment, link.choice("table", its_tables, under=experiment))
