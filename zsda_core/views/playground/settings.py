"""The Playground's settings: a toy problem, and the method that meets it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from zsda_core.datasets import synthetic
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures.regions import Canvas
from zsda_core.inspection.playground import DRAWN, MOST_DABS, with_drawing, with_moved
from zsda_core.registry import listed_in
from zsda_core.views.cache import shared
from zsda_core.views.cloud import MOVED
from zsda_core.views.link import Link, within
from zsda_core.views.settings import UNLINKED, Group, Settings
from zsda_core.views.vectors.training import spaced_epochs

EPOCHS, STEPS, MOST_LABELS = 100, 20, 10
VECTORS = "Domain vectors"
WITH_LABELS = "With a few labels"
CAPLS = "CAPLS"
OTHERS = "Other methods"
# The most stages through which each kind of method plays.
N_STAGES = {VECTORS: len(spaced_epochs(EPOCHS)), WITH_LABELS: MOST_LABELS + 1, CAPLS: STEPS + 1}

# A click on the drawing pad: its two coordinates, and its class.
Dab = tuple[float, float, int]

_family = shared(synthetic.shifted_family)


@dataclass(frozen=True)
class Problem(Group):
    """A family of domains, and the one that is ``held`` out or drawn by hand.

    ``moved`` is how the visitor has shifted, turned and stretched the held-out one.
    """

    shape: str
    shift: str
    size: float
    noise: float
    domains: int
    held: str
    seed: int
    moved: Sequence[float] | None = None
    dabs: tuple[Dab, ...] = field(default=(), metadata=UNLINKED)

    @classmethod
    def read(cls, link: Link) -> Self:
        shape = link.choice("shape", list(synthetic.SHAPES))
        shift = link.choice("shift", synthetic.SHIFTS)
        size = link.number("size", 0.0, 1.0, default=1.0)
        noise = link.number("noise", 0.0, 0.4, default=0.1)
        domains = link.number("domains", 3, 15, default=7)
        held = link.choice("held", [*map(str, range(1, domains + 1)), DRAWN], default="2")
        problem = cls(shape, shift, size, noise, domains, held, link.seed())
        if problem.is_drawn:
            return problem
        return replace(problem, moved=link.numbers(MOVED.name, MOVED.limits, under=problem))

    @property
    def family(self) -> DomainDataset:
        return _family(self.shape, self.shift, self.size, self.noise, self.domains, self.seed)

    @property
    def data(self) -> DomainDataset:
        if self.moved:
            return with_moved(self.family, self.held, self.moved)
        return with_drawing(self.family, self.dabs) if self.dabs else self.family

    @property
    def canvas(self) -> Canvas:
        """Around the family, so that it stays put while points are drawn."""
        return Canvas.around(self.family).squared()

    @property
    def is_drawn(self) -> bool:
        return self.held == DRAWN

    @property
    def is_blank(self) -> bool:
        return self.is_drawn and not self.dabs


@dataclass(frozen=True)
class PlaygroundSettings(Settings):
    """``toy`` is the kind of method. Among the other methods, ``classic`` names one.

    ``moment`` is the player's position, and ``pen`` the class that the pad draws at first.
    """

    page = "playground"

    problem: Problem
    toy: str
    classic: str | None
    moment: float | None
    pen: int | None

    @classmethod
    def read(cls, link: Link) -> Self:
        problem = Problem.read(link)
        pen = link.choice("pen", [0, 1]) if problem.is_drawn else None
        toy = link.choice("toy", [*N_STAGES, OTHERS])
        if toy == OTHERS:
            return cls(problem, toy, link.choice("classic", listed_in("playground")), None, pen)
        moment = link.position("moment", N_STAGES[toy], under=[replace(problem, moved=None), toy])
        return cls(problem, toy, None, moment, pen)

    def with_dabs(self, dabs: tuple[Dab, ...]) -> Self:
        return replace(self, problem=replace(self.problem, dabs=dabs))


def parse_dabs(texts: list[str]) -> tuple[Dab, ...]:
    """From the JSON that a state file holds."""
    coordinate, label = within(-100.0, 100.0), within(0, 1)
    dabs = json.loads(texts[-1] or "[]")
    if len(dabs) > MOST_DABS:
        raise ValueError(len(dabs))
    return tuple((coordinate([x]), coordinate([y]), label([c])) for x, y, c in dabs)
