"""The CAPLS page's settings, and the run that they ask for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.figures.clouds import drawn_rows
from zsda_core.inspection.capls_recording import Branch, Recording, record
from zsda_core.registry import METHODS
from zsda_core.views.capls import branches
from zsda_core.views.capls.edits import Edits, parse_rows
from zsda_core.views.link import Link
from zsda_core.views.running import Runner
from zsda_core.views.settings import UNLINKED, Settings
from zsda_core.views.split_choice import SplitChoice
from zsda_core.views.subspace.flattening import Flattening
from zsda_core.views.subspace.slpp_choice import SlppChoice, read_domains

TABS = ["Accuracy", "Phases", "Confidence", "Flips", "Confusion", "Rows", "What if", "Take away"]
ROWS_A_PAGE = 3


@dataclass(frozen=True)
class CaplsSettings(Settings):
    """Those from ``branch`` on are read by ``with_branches``, once the run has begun.

    Attributes
    ----------
    variant, steps : the method, and its number of steps.
    step : where the player stands. A phase is a third of a step.
    shade : what the colours stand for.
    rows, rows_page : the picked rows of the data set, joined by dots, and which few are shown.
    branch, rules : the step after which branches leave the run, and a rule for each branch.
    follow : the run or branch that the picture and the tabs show.
    plans : the branches that ``rules`` and the visitor's edits ask for, by name.
    """

    page = "capls"

    domains: SplitChoice
    slpp: SlppChoice
    flattening: Flattening
    variant: str
    steps: int
    step: float
    shade: str
    capls_tab: str
    rows: str
    rows_page: int | None = None
    branch: int | None = None
    rules: tuple[str, ...] | None = None
    follow: str | None = None
    plans: dict[str, Branch] = field(default_factory=dict, metadata=UNLINKED)

    @classmethod
    def read(cls, link: Link) -> Self:
        why = "CAPLS learns from the unlabelled rows of a target, and there is none."
        domains = read_domains(link, why)
        split = domains.split

        def checked_rows(texts: list[str]) -> str:
            return ".".join(map(str, parse_rows(texts[-1].split("."), split.target_rows)))

        variants = [name for name, m in METHODS.items() if "steps" in m.offers and m.baseline]
        scored_shades = ["true class", "right or wrong"] if split.scored else []
        steps = link.number("steps", 1, 40, default=20)
        step = link.position("step", steps + 1, 0, under=split) or 0
        settings = cls(
            domains,
            SlppChoice.read(link, split.data),
            Flattening.read(link),
            link.choice("variant", variants),
            steps,
            int(step) if step == int(step) else step,  # so that a link says 2, and not 2.0
            link.choice("shade", ["pseudo-label", "domain", *scored_shades]),
            link.choice("capls-tab", TABS),
            link.read("rows", "", checked_rows, under=split),
        )
        n_pages = math.ceil(len(settings.picked) / ROWS_A_PAGE)
        if settings.capls_tab == "Rows" and n_pages > 1:
            page = link.number("rows-page", 1, n_pages, default=1, under=settings.picked)
            return replace(settings, rows_page=page)
        return settings

    def with_branches(self, link: Link, trunk: Recording, edits: Edits) -> Self:
        """If the visitor has made edits, the defaults go with those."""
        split, last = self.domains.split, trunk.last_fork
        branch = link.number("branch", 0, last, min(edits.step, last), under=split)
        rules = link.choices("rules", branches.other_rules(trunk), ["all"])
        plans = branches.planned(trunk, edits, branch, rules)
        usual = branches.EDITED if edits else branches.ORIGINAL
        follow = link.choice("follow", [branches.ORIGINAL, *plans], usual, under=split)
        return replace(self, branch=branch, rules=rules, follow=follow, plans=plans)

    @property
    def picked(self) -> list[int]:
        return [int(row) for row in self.rows.split(".") if row]

    @property
    def params(self) -> dict[str, Any]:
        return self.slpp.params | {"n_iter": self.steps}


def recordings(
    split: Split, method: str, params: dict[str, Any], way: Flattening
) -> Iterator[Recording]:
    """The run so far, after each step."""
    drawn = drawn_rows(split, split.target_rows)
    yield from record(Trial.of(method, split, params=params), drawn, way.lay_out)


def finished_run(settings: CaplsSettings, run: Runner) -> Recording:
    split, way = settings.domains.split, settings.flattening
    return run("capls", "Running CAPLS", recordings, split, settings.variant, settings.params, way)
