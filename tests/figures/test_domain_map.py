from dataclasses import replace

import numpy as np
import pandas as pd

from zsda_core.figures import domain_map, map_overlays
from zsda_core.inspection.latent_space import Plane
from zsda_core.latent.posterior import Posterior
from zsda_core.metrics import ACCURACY, RMSE


def atlas_of(means, held_out=()):
    means, count = np.array(means, dtype=float), len(means)
    return domain_map.DomainMap(
        [f"d{i}" for i in range(count)],
        np.isin(range(count), held_out),
        Posterior(means, np.ones_like(means)),
        Plane.through(means, (0, 1)),
        ["#3f90da"] * count,
    )


def test_names_at_one_place_take_a_corner_each_and_the_held_out_one_first():
    means = domain_map.domain_traces(atlas_of([[0, 0]] * 6 + [[5, 5]], held_out=[5]))[-1]
    assert means["text"] == ["d0", "d1", "d2", "", "", "<b>d5</b>", "d6"]
    assert len({means["textposition"][i] for i in (0, 1, 2, 5)}) == 4
    assert means["hovertext"][4] == "d4 (source)"


def test_among_many_a_name_keeps_clear_of_other_marks():
    others = [[x, 5] for x in range(12)]
    means = domain_map.domain_traces(atlas_of([[5, 0], [5.3, 0.3], *others]))[-1]
    assert means["text"][:2] == ["d0", "d1"]
    assert means["textposition"][:2] == ["top left", "top right"]


def test_a_held_out_name_covers_as_little_as_it_can():
    around = [[5.5, 5.4], [5.6, 5.5], [4.5, 5.4], [4.4, 5.5], [5.5, 4.6], [5.6, 4.5], [4.5, 4.6]]
    atlas = atlas_of([[5, 5], *around, [0, 0], [10, 10]], held_out=[0])
    assert atlas.corners[0] == "bottom left"


def test_names_keep_off_an_attributes_arrow():
    atlas = atlas_of([[0, 0], [5, 5], [10, 10]])
    rising = atlas.coloured_by("size", pd.Series([1.0, 2.0, 3.0], atlas.names))
    assert (atlas.corners[1], rising.corners[1]) == ("top right", "top left")


def test_a_close_map_fits_the_means():
    atlas = atlas_of([[0, 0], [0.1, 0.2]])
    assert (np.ptp(atlas.window(), axis=1) > 4).all()
    close = np.ptp(replace(atlas, close=True).window(), axis=1)
    assert (close > [0.1, 0.2]).all() and (close < 0.4).all()


def test_the_star_on_a_plateau_is_the_peak_nearest_to_the_vector():
    scores, window = np.array([[1, 1, 1], [0, 0.5, 0.9]]), ((0, 2), (0, 1))
    _, star = map_overlays.landscape(window, scores, ACCURACY, np.array([1.9, 1]))
    assert (*star["x"], *star["y"], star["name"]) == (2, 0, "nearest of 3 equal peaks")
    _, star = map_overlays.landscape(window, scores, RMSE, np.array([1.9, 1]))
    assert (*star["x"], *star["y"], star["name"]) == (0, 1, "peak")
