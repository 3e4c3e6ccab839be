"""Rebuild the t-SNE of the first views and lessons: ``python -m scripts.build_ready_layouts``."""

from unittest.mock import patch

from zsda_core.inspection import tsne
from zsda_core.views import unseen
from zsda_core.views.capls import exhibits as capls
from zsda_core.views.lessons import course
from zsda_core.views.link import Link
from zsda_core.views.running import at_once
from zsda_core.views.subspace import exhibits as subspace
from zsda_core.views.subspace import flattening

stored, compute = tsne.StoredLayouts(), tsne.tsne_layout


def compute_and_keep(cloud, previous, *settings):
    stored.add(cloud, previous, compute(cloud, previous, *settings))
    return stored.find(cloud, previous)  # as the app will read it, rounded


def draw_everything() -> None:
    capls.steps(Link(), at_once)
    settings = unseen.with_flattening(unseen.UnseenSettings.read(Link()), Link(), at_once)
    unseen.laid_out(settings, at_once)
    for shown in ("all", "sources"):
        subspace.subspace(Link.of({"shown": [shown]}), at_once)
    figures = capls.FIGURES | subspace.FIGURES
    for file in course.files().values():
        for screen in course.read(file).screens:
            if screen.figure in figures:
                figures[screen.figure](Link.parse(screen.link), at_once)


if __name__ == "__main__":
    with (
        patch.object(flattening, "ready_layouts", lambda: stored),
        patch.object(tsne, "tsne_layout", compute_and_keep),
    ):
        draw_everything()
    stored.save(flattening.READY_LAYOUTS)
    print(f"{len(stored.places)} layouts")
