"""Rebuild the t-SNE of the first views and lessons: ``python -m scripts.build_ready_layouts``."""

from pages.parts.capls import stepping
from pages.parts.common import split_picker
from pages.parts.lessons import exhibits, texts
from pages.parts.subspace import before_after, common, flat
from pages.parts.unseen import outcome
from zsda_core.experiments.known_classes import random_known_classes
from zsda_core.inspection import neighbours


def draw_first_views() -> None:
    data, way = split_picker.named(common.FIRST_DATA), flat.Flattening()
    split = split_picker.split_of(data, split_picker.first_targets(data))
    params = {"n_components": common.FEW_DIMENSIONS}
    known = random_known_classes(data, None, 0, split.sources).tolist()
    list(stepping.steps(split, "capls", way, params))
    list(outcome.fit_and_draw(split, "slpp-known", params | {"known": known}, way))
    for with_target in (True, False):
        list(before_after.fit_and_draw(split, params, way, with_target))


def draw_lessons() -> None:
    for file in texts.files().values():
        for screen in texts.read(file).screens:
            if screen.page in ("subspace", "capls"):
                exhibits.of_screen(screen)


if __name__ == "__main__":
    stored, lay_out = neighbours.StoredViews(), neighbours.neighbour_view

    def lay_out_and_keep(cloud, previous, *settings):
        stored.add(cloud, previous, lay_out(cloud, previous, *settings))
        return stored.find(cloud, previous)  # as the app will read it, rounded

    flat.ready_views = lambda: stored
    neighbours.neighbour_view = lay_out_and_keep
    draw_first_views()
    draw_lessons()
    stored.save(flat.READY_VIEWS)
    print(f"{len(stored.places)} layouts")
