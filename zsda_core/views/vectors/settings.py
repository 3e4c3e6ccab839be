"""The settings of the Domain vectors page."""

from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Self

from zsda_core.experiments.split import Split
from zsda_core.figures.domain_map import FEW
from zsda_core.figures.samples import is_flat
from zsda_core.inspection.map_reading import Attributes
from zsda_core.latent.collapse import separation
from zsda_core.views.link import Link, optional, within
from zsda_core.views.running import Runner
from zsda_core.views.settings import UNLINKED, Settings
from zsda_core.views.split_choice import SplitChoice
from zsda_core.views.vectors import add_labels, refit_check
from zsda_core.views.vectors.direction import Line
from zsda_core.views.vectors.explorer import Looking
from zsda_core.views.vectors.probe import Probe
from zsda_core.views.vectors.ready_models import has_ready_model, ready_for, ready_names
from zsda_core.views.vectors.scene import (
    Scene,
    colourings,
    domains_of,
    first_domain,
    usual_attribute,
)
from zsda_core.views.vectors.training import Models, Recipe, train

READY, TRAIN, UPLOAD = "Ready", "Train", "Upload"
MEANING, ONE_DOMAIN = "What explains it", "One domain"
DIRECTION, MOVE = "Between two domains", "Move a domain"
SWAP, ADD_LABELS = "Swap vectors", "Add labels"
REFITS, PROBE, REPLAY = "Is the map real?", "Probe", "Replay training"
TAKE_AWAY = "Take away"
# A visitor's questions, each with the views that answer it. A link names the view alone.
QUESTIONS = {
    "What does it mean?": (MEANING, ONE_DOMAIN),
    "What does it do?": (DIRECTION, MOVE, SWAP, ADD_LABELS),
    "Can I trust it?": (REFITS, PROBE, REPLAY),
    "Take it away": (TAKE_AWAY,),
}
TABS = [view for views in QUESTIONS.values() for view in views]
_PRINCIPAL, _BY_DOMAIN = "principal", "domain"


@dataclass(frozen=True)
class VectorsSettings(Settings):
    """``read`` gives those that choose the model, and ``with_models`` adds the rest."""

    page = "vectors"

    chosen: SplitChoice
    model: str
    ready: str | None = None
    recipe: Recipe | None = None
    stopped: int | None = None  # the epoch at which the visitor stopped the training
    file: str | None = None

    plane: str | None = None
    tint: str | None = None
    close: bool | None = None
    looking: Looking | None = None

    vectors_tab: str | None = None
    labelled: str | None = None
    probe: Probe | None = None
    stage: int | None = None  # where a lesson opens the probe's player
    refits: bool | None = None
    about: str | None = None
    line: Line | None = None

    added: Attributes = field(default_factory=dict, metadata=UNLINKED)

    @classmethod
    def read(cls, link: Link) -> Self:
        chosen = SplitChoice.read(link)
        split, names = chosen.split, ready_names(chosen.split)
        origins = [READY, TRAIN, UPLOAD] if names else [TRAIN, UPLOAD]
        model = link.choice("model", origins, READY if has_ready_model(split) else TRAIN)
        if model == UPLOAD:
            return cls(chosen, model, file=link.read("file", "", lambda texts: texts[-1]))
        if model == TRAIN:
            recipe = Recipe.read(link, split)
            stopped = link.read(
                "stopped", None, optional(within(0, recipe.epochs)), under=[split, recipe]
            )
            return cls(chosen, model, recipe=recipe, stopped=stopped)
        if len(names) == 1:
            return cls(chosen, model)
        usual = split.targets[0] if split.targets else None
        return cls(chosen, model, ready=link.choice("ready", names, usual, under=split))

    def with_models(self, link: Link, models: Models, added: Attributes | None = None) -> Self:
        """``added`` are the attributes that the visitor has uploaded."""
        sources, data, added = self.split.sources, self.split.data, added or {}
        k = models.latent.source_posterior_.mean.shape[1]
        plane = link.choice("plane", [_PRINCIPAL, *_planes(k)]) if k > 2 else None
        usual = next(iter(added), usual_attribute(data))
        tint = link.choice("tint", [_BY_DOMAIN, *colourings(data, added)], usual)
        close = None
        is_huddled = separation(models.latent.source_posterior_) < 1
        if is_huddled and k > 1 and len(sources) > 1:
            close = link.switch("close", len(sources) > FEW)
        mapped = replace(self, plane=plane, tint=tint, close=close, added=added)
        looking = Looking.read(link, mapped.scene(models))
        return replace(mapped, looking=looking)._with_tab(link, models)

    def _with_tab(self, link: Link, models: Models) -> Self:
        split, tab = self.split, link.choice("vectors-tab", TABS)
        opened = replace(self, vectors_tab=tab)
        if tab == ADD_LABELS and (labelled := add_labels.domains(split)):
            return replace(opened, labelled=link.choice("labelled", labelled, under=split))
        if tab == DIRECTION and len(domains_of(split)) > 1:
            return replace(opened, line=Line.read(link, self.scene(models)))
        if tab == PROBE:
            return replace(opened, probe=Probe.read(link, split))
        if tab == REFITS and refit_check.is_possible(split, models):
            return replace(opened, refits=link.switch("refits"))
        if tab in (ONE_DOMAIN, MOVE) and len(names := domains_of(split)) > 1:
            return replace(opened, about=link.choice("about", names, first_domain(split)))
        return opened

    @property
    def split(self) -> Split:
        return self.chosen.split

    @property
    def question(self) -> str:
        return next(name for name, views in QUESTIONS.items() if self.vectors_tab in views)

    @property
    def views(self) -> list[str]:
        """Those of the open question. Only classes in a plane have points to move."""
        data = self.split.data
        can_move = self.vectors_tab == MOVE or (is_flat(data) and data.classes is not None)
        return [view for view in QUESTIONS[self.question] if view != MOVE or can_move]

    def scene(self, models: Models) -> Scene:
        coordinates = _planes().get(self.plane or _PRINCIPAL)
        attribute = None if self.tint == _BY_DOMAIN else self.tint
        return Scene(self.split, models, coordinates, attribute, bool(self.close), self.added)


def read_and_train(link: Link, run: Runner) -> tuple[VectorsSettings, Scene]:
    """For a lesson or a site. No link carries an uploaded model, so one is trained in its place."""
    settings = VectorsSettings.read(link)
    split = settings.split
    if settings.model == UPLOAD:
        settings = VectorsSettings(settings.chosen, TRAIN, recipe=Recipe.read(link, split))
    if settings.recipe is None:
        models = ready_for(split, settings.ready)
    else:
        work = train, split, settings.recipe, settings.stopped
        models = run("training", "Training", *work, training=True)
    settings = settings.with_models(link, models)
    return settings, settings.scene(models)


def _planes(k: int = 10) -> dict[str, tuple[int, int]]:
    """The pairs among the first ten of ``k`` coordinates, by their names."""
    return {f"z{i + 1} and z{j + 1}": (i, j) for i, j in combinations(range(min(k, 10)), 2)}
