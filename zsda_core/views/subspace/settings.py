"""The Subspace page's settings."""

from dataclasses import dataclass
from typing import Self

from zsda_core.views.link import Link
from zsda_core.views.settings import Settings
from zsda_core.views.split_choice import SplitChoice
from zsda_core.views.subspace.flattening import Flattening
from zsda_core.views.subspace.slpp_choice import SlppChoice, read_domains


@dataclass(frozen=True)
class SubspaceSettings(Settings):
    """``paint`` is what the colours stand for, and ``shown`` which rows are drawn.

    ``flattening`` is read once the fit is in, by ``before_after.with_flattening``.
    """

    page = "subspace"

    domains: SplitChoice
    slpp: SlppChoice
    seed: int
    paint: str
    shown: str | None
    flattening: Flattening | None = None

    @classmethod
    def read(cls, link: Link) -> Self:
        domains = read_domains(link)
        return cls(
            domains,
            SlppChoice.read(link, domains.split.data),
            link.seed(),
            link.choice("paint", ["class", "domain"]),
            link.choice("shown", ["all", "sources"]) if domains.split.targets else None,
        )
