"""The figures of a latent model that a lesson can name."""

from dataclasses import replace

from zsda_core.figures.parts import Choice, Part
from zsda_core.inspection import latent_space
from zsda_core.views import cloud
from zsda_core.views.data import BY_DOMAIN, BY_LABEL, IMAGES, DataSettings, rows
from zsda_core.views.lessons.exhibit import Exhibit, Figure, need_target
from zsda_core.views.link import Link
from zsda_core.views.running import Runner
from zsda_core.views.split_choice import SplitChoice
from zsda_core.views.vectors import explorer, facts, probe
from zsda_core.views.vectors.explorer import Looking
from zsda_core.views.vectors.scene import MAP_LABEL, Scene, first_domain
from zsda_core.views.vectors.settings import MOVE, PROBE, VectorsSettings, read_and_train


def _read(link: Link, run: Runner) -> tuple[VectorsSettings, Scene]:
    need_target(SplitChoice.read(link).split)
    return read_and_train(link, run)


def images(link: Link, run: Runner) -> Exhibit:
    return _rows(link, run, IMAGES)


def points(link: Link, run: Runner) -> Exhibit:
    return _rows(link, run, BY_LABEL if DataSettings.read(link).look == BY_LABEL else BY_DOMAIN)


def _rows(link: Link, run: Runner, look: str) -> Exhibit:
    """The Data page's picture, with the facts of a model of those rows."""
    _, scene = _read(link, run)
    settings = replace(DataSettings.read(link), look=look)
    return Exhibit(settings, facts.of_map(scene), lambda: rows(settings))


def domain_map(link: Link, run: Runner) -> Exhibit:
    settings, scene = _read(link, run)
    looking = Looking.read(link, scene)
    return Exhibit(settings, facts.of_map(scene), lambda: explorer.to_drag(scene, looking))


def swap(link: Link, run: Runner) -> Exhibit:
    """One domain's rows with the handle on the vector of the source furthest from it."""
    settings, scene = _read(link, run)
    atlas, looking = scene.atlas, Looking.read(link, scene)
    nearest_first = latent_space.nearest_domains(atlas.names, atlas.posterior.mean, looking.focus)
    other = [name for name in nearest_first.index if name in scene.split.sources][-1]

    at_other = replace(looking, z=explorer.rounded(scene.place_of(other)))
    return Exhibit(
        replace(settings, looking=at_other),
        facts.of_map(scene) | facts.of_swap(scene, looking.focus, other),
        lambda: explorer.to_drag(scene, at_other),
    )


def moved_domain(link: Link, run: Runner) -> Exhibit:
    """The points of the domain ``about``, to drag under both models' regions."""
    settings, scene = _read(link, run)
    domain = settings.about or first_domain(scene.split)
    if not cloud.can_move(scene, domain):
        raise ValueError("Only classes in two features can be moved, such as those of data=vowels.")
    opened = replace(settings, vectors_tab=MOVE, about=domain)
    return Exhibit(opened, facts.of_map(scene), lambda: cloud.parts(scene, domain))


def set_size(link: Link, run: Runner) -> Exhibit:
    """The vectors from subsets of the first held-out domain, with a choice of their size."""
    settings, scene = _read(link, run)
    domain = scene.split.targets[0]
    sizes = explorer.subset_names(scene.data, domain)
    linked = Looking(domain, link.choice("subset", sizes, explorer.ALL_ROWS))

    def at_size(subset: str) -> list[Part]:
        looking = Looking(domain, subset)
        atlas = explorer.map_chart(scene, looking, MAP_LABEL, 330)
        return [atlas, explorer.sizes_chart(scene, looking)]

    study = explorer.set_sizes(scene.split, scene.models, domain)
    return Exhibit(
        replace(settings, looking=linked),
        facts.of_map(scene) | facts.of_set_sizes(study),
        lambda: [Choice("subset", explorer.SUBSET_LABEL, sizes, linked.subset, at_size)],
    )


def rotation(link: Link, run: Runner) -> Exhibit:
    settings, scene = _read(link, run)
    rotate = probe.Probe(probe.ROTATE)
    path = run("probe", "Probing", probe.trace, scene.split, scene.models, rotate)
    stage = round(link.position("stage", len(path.amounts), 0) or 0)
    return Exhibit(
        replace(settings, vectors_tab=PROBE, probe=rotate, stage=stage),
        facts.of_map(scene) | facts.of_rotation(scene.models.latent, path),
        lambda: probe.parts(scene, probe.ROTATE, path, stage),
    )


FIGURES: dict[str, Figure] = {
    "images": images,
    "points": points,
    "map": domain_map,
    "swap": swap,
    "move": moved_domain,
    "set-size": set_size,
    "rotation": rotation,
}
