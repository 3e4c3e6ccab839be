import json
import re

import numpy as np
import pytest

from tests.app.odd_data import blobs, trace, values
from tests.oversized import dataset
from tests.views.vectors.opening import charts, finished, opened, words
from zsda_core import DomainDataset
from zsda_core.views.vectors import (
    add_labels,
    one_domain,
    probe,
    refit_check,
    replay,
    swap_table,
    verdict,
)


def probed(kind):
    settings, scene = opened(f"vectors-tab=Probe&probe={kind}")
    path = finished(probe.trace, scene.split, scene.models, settings.probe)
    return probe.parts(scene, kind, path)


def refitted(query, upload):
    _, scene = opened(query, upload)
    return refit_check.parts(scene, finished(refit_check.refit, scene.split, scene.models.recipe))


def test_the_replay_opens_on_the_epoch_that_the_map_shows():
    _, scene = opened()
    player, *rest = replay.parts(scene)
    frame = charts(rest)["replay-curves"]["frames"][player.start]
    assert frame["layout"]["shapes"][0]["x0"] == scene.models.latent.best_epoch_


def test_a_partly_labelled_site_gives_its_labels_to_the_mixed_model():
    """Five labelled sites whose labels differ by an offset, and one with twelve labels."""
    rng, site = np.random.default_rng(0), np.repeat(range(6), 40)
    X = rng.normal(size=(240, 3))
    X[site == 5, 2] = 0
    y = X[:, 0] + np.array([-4, -2, 0, 2, 4, 3])[site] + rng.normal(0, 0.1, 240)
    _, scene = opened("method=latent-mixed", DomainDataset(X, y, site, np.arange(240) < 212))
    assert "pooled network" in words(verdict.parts(scene.split, scene.models))
    player, *rest = finished(add_labels.reveal, scene, "5")
    captions, drawn = player.captions, charts(rest)
    assert "6 other rows" in words(rest)
    assert captions[5].startswith("Using 5 labels") and "all 12 labels" in captions[-1]
    assert drawn["labels-scores"]["data"][1]["name"] == "with domain vectors"
    without, given = (float(captions[n].split("RMSE ")[1].split(",")[0]) for n in (0, 5))
    assert without > 2 and given < 1
    control = drawn["labels-scores"]["data"][3]
    # The mean misses the feature, whose spread is 1.
    assert control["name"] == "the labels' mean" and given < values(control["y"])[5] < 2
    assert len(drawn["labels-map"]["frames"]) == len(captions)


def test_the_ends_of_a_rotation_are_not_to_be_trusted():
    player, *rest = probed("Rotate")
    assert len(player.captions) == 37 and player.captions[0].startswith("-45°")
    crossed = charts(rest)["probe-scores"]["data"][2]
    assert crossed["name"] == "not to be trusted" and {-45, 135} <= set(values(crossed["x"]))


@pytest.mark.parametrize(
    ("kind", "caption"),
    [("Mix", "second domain"), ("Add noise", "Noise of"), ("Skew classes", "one class")],
)
def test_each_other_probe_has_eleven_stages(kind, caption):
    player, *rest = probed(kind)
    assert len(values(trace(charts(rest)["probe-map"], "path")["x"])) == 11
    assert caption in player.captions[0]


def test_each_angle_does_well_under_its_own_vector_and_not_under_the_furthest():
    table = charts(finished(swap_table.score, opened()[1]))["swaps"]
    swaps = values(table["data"][0]["z"]).reshape(6, 6)
    assert swaps.diagonal().min() > 0.9 > swaps[0, -1]


def test_swapping_vectors_can_stop_after_each_domain_and_keeps_the_held_out_one():
    _, scene = opened("target=d77&epochs=1", dataset(400, domains=200))
    *pauses, (table, note) = swap_table.score(scene)
    cells = json.loads(table.figure)["data"][0]["text"]
    assert len(pauses) >= len(cells) == len(cells[0]) == 150
    assert "d77 · d77" in np.diagonal(cells) and "150 of the 200" in note.markdown


def test_one_domain_is_set_beside_all_the_others():
    nearest = charts(one_domain.parts(opened()[1], "30"))["portrait-0"]
    assert len(values(nearest["data"][0]["x"])) == 5


def test_one_source_spreads_as_little_as_its_control():
    said = words(refitted("epochs=2", blobs()))
    assert re.findall(r"spread over ([\d.]+) σ", said) == ["0.00", "0.00"]


def test_seeds_that_disagree_get_a_warning():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 30)), rng.integers(2, size=400)
    said = words(refitted("epochs=3", DomainDataset(X, y, np.arange(400) % 10)))
    assert re.search("Agreement between seeds.*That is low", said)


def test_refits_agree_and_the_control_collapses():
    parts = refitted("data=drifting-curves&epochs=120", None)
    drawn = charts(parts)["refits"]
    own, refit = (
        np.column_stack([values(trace(drawn, uid)[axis]) for axis in "xy"])
        for uid in ("means", "refit0")
    )
    assert np.linalg.norm(own - refit) < 0.7 * np.linalg.norm(own - own.mean(axis=0))
    assert re.search("With shuffled names.*collapsed", words(parts))
