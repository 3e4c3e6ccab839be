"""Probing a model with domains that it has never met."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from zsda_core.experiments.split import Split
from zsda_core.figures import latent_curves, map_overlays
from zsda_core.figures.parts import Chart, Columns, Part, Player, Text
from zsda_core.inspection import probes
from zsda_core.views.cache import shared
from zsda_core.views.link import Link
from zsda_core.views.settings import Group
from zsda_core.views.split_choice import is_built_in
from zsda_core.views.vectors.scene import MAP_LABEL, WIDTHS, Scene, domains_of, first_domain
from zsda_core.views.vectors.training import Models

ROTATE, MIX, NOISE, SKEW = "Rotate", "Mix", "Add noise", "Skew classes"
# Each probe's axis title, and how an amount of it is written.
_WORDS = {
    ROTATE: ("angle in degrees", "{:.0f}°"),
    MIX: ("share of the second domain", "{:.0%} from the second domain"),
    NOISE: ("noise, in each feature's standard deviations", "Noise of {:.1f} σ"),
    SKEW: ("share of the favoured class", "{:.0%} of one class"),
}
_NOTE = (
    "Where the path leaves the sources, or folds back among them, the vector no longer describes "
    "the domain, and the posteriors give no sign of it. Only the scores, which need labels, show "
    "where inference stops being trustworthy: a cross marks a fifth of the best accuracy lost, or "
    "twice the least error."
)


@dataclass(frozen=True)
class Probe(Group):
    """How new domains are made from the domain ``from_``. ``favour`` is a class."""

    probe: str = ROTATE
    from_: str | None = None
    into: str | None = None
    favour: Any = None

    @classmethod
    def read(cls, link: Link, split: Split) -> Self:
        data, names = split.data, domains_of(split)
        classes = [] if data.classes is None else data.classes.tolist()
        kinds = [MIX, NOISE, SKEW] if classes else [MIX, NOISE]
        if data.name.startswith("rotated-digits") and is_built_in(data):
            kinds.insert(0, ROTATE)
        kind = link.choice("probe", kinds)
        return cls(
            kind,
            from_=link.choice("from", names) if kind != ROTATE else None,
            into=link.choice("into", names, names[-1]) if kind == MIX else None,
            favour=link.choice("favour", classes) if kind == SKEW else None,
        )

    def stages(self, split: Split) -> probes.Stages:
        if self.from_ is None:
            return probes.rotations(split.data.name, first_domain(split))
        if self.into is not None:
            return probes.mixtures(split.data, self.from_, self.into)
        if self.favour is not None:
            return probes.skews(split.data, self.from_, self.favour)
        return probes.noises(split.data, self.from_)


def trace(split: Split, models: Models, probe: Probe) -> Iterator[probes.Path]:
    return probes.trace(models.latent, models.baseline, probe.stages(split))


@shared
def parts(scene: Scene, kind: str, path: probes.Path, start: int = 0) -> list[Part]:
    """The path on the map and, if the rows have labels, the scores along it, under one player."""
    metric, (title, form) = scene.metric, _WORDS[kind]
    captions = amounts = [form.format(amount) for amount in path.amounts]
    atlas = map_overlays.path_figure(scene.atlas, path.posterior.mean, amounts).to_json()
    left = [Chart(atlas, "probe-map", MAP_LABEL, view=f"{scene.zoom} {kind}", player="stage")]
    right = []
    if not np.isnan(path.scores).all():
        captions = [
            f"{amount}: {metric.label} {metric.text(ours)}, baseline {metric.text(theirs)}"
            for amount, ours, theirs in zip(amounts, path.scores, path.baseline_scores, strict=True)
        ]
        scores = latent_curves.probe_scores(metric, path, title).to_json()
        right = [Chart(scores, "probe-scores", "Scores along the probe", view=kind, player="stage")]
    return [Player("stage", captions, start=start, interval=350), Columns([left, right], WIDTHS)]


def note(split: Split, kind: str) -> Text:
    whose = f"These are the digits of domain {first_domain(split)}. " if kind == ROTATE else ""
    return Text(whose + _NOTE, small=True)
