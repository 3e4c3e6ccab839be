"""The figures of the lesson on reading a map."""

from dataclasses import replace

from zsda_core.views.lessons.exhibit import Exhibit, Facts, Figure
from zsda_core.views.link import Link
from zsda_core.views.running import Runner
from zsda_core.views.vectors import direction, meaning
from zsda_core.views.vectors.settings import DIRECTION, MEANING, read_and_train


def explanation(link: Link, run: Runner) -> Exhibit:
    """Its facts are those of the attribute that is explained best."""
    settings, scene = read_and_train(link, run)
    scored = [each for each in scene.reading.ranking if each.score is not None]
    if not scored:
        raise ValueError("This figure needs data with an attribute, and at least four domains.")
    facts: Facts = {"attribute": scored[0].name, "domains": scored[0].domains}
    facts |= {name: getattr(scored[0], name) for name in ("score", "chance", "rival")}
    return Exhibit(replace(settings, vectors_tab=MEANING), facts, lambda: meaning.parts(scene))


def line(link: Link, run: Runner) -> Exhibit:
    settings, scene = read_and_train(link, run)
    chosen = direction.Line.read(link, scene)
    flipped = direction.along(scene, chosen).flipped
    facts: Facts = {"start": scene.described(chosen.start), "end": scene.described(chosen.end)}
    facts |= {"flipped_halfway": flipped[len(flipped) // 2], "flipped": flipped[-1]}
    opened = replace(settings, vectors_tab=DIRECTION, line=chosen)
    return Exhibit(opened, facts, lambda: direction.parts(scene, chosen))


FIGURES: dict[str, Figure] = {"explanation": explanation, "line": line}
