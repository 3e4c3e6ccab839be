"""The lessons' figure of SLPP."""

from zsda_core.views.lessons.exhibit import Exhibit, Facts, Figure, need_target
from zsda_core.views.link import Link
from zsda_core.views.running import Runner
from zsda_core.views.subspace import before_after
from zsda_core.views.subspace.settings import SubspaceSettings


def subspace(link: Link, run: Runner) -> Exhibit:
    settings = SubspaceSettings.read(link)
    need_target(settings.domains.split)
    settings = before_after.with_flattening(settings, link, run)
    pictures = before_after.laid_out(settings, run)
    facts: Facts = {"features": pictures.model.n_features_in_, "d": pictures.model.n_components_}
    for side, scores in pictures.fit.scores.iterrows():
        facts[f"source_{side}"] = scores["source_accuracy"]
        facts[f"target_{side}"] = scores["accuracy"]
    return Exhibit(settings, facts, lambda: before_after.parts(settings, pictures, height=330))


FIGURES: dict[str, Figure] = {"subspace": subspace}
