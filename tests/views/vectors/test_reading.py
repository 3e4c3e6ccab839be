"""What a map means, what a direction does, and the model that a visitor uploads."""

import numpy as np
import pandas as pd
import pytest

from tests.app.odd_data import trace, values
from tests.views.vectors.opening import charts, finished, opened, table, words
from zsda_core import DomainDataset, evaluate, fit_method, load_dataset
from zsda_core.experiments.split import Split
from zsda_core.methods.model_files import model_to_bytes
from zsda_core.views.phrases import plain
from zsda_core.views.vectors import add_labels, direction, meaning, own_attributes, verdict
from zsda_core.views.vectors.uploaded_model import UploadedModel, with_baseline


def test_the_speakers_map_follows_their_voice_along_an_axis():
    parts = meaning.parts(opened("data=vowels")[1])
    said = words(parts).replace("\\", "")
    assert "The map follows voice" in said and said.count("arbitrary") == 1
    assert "voice goes from child to man" in said or "voice goes from man to child" in said
    assert values(charts(parts)["attributes"]["data"][0]["x"])[0] > 0.7


def test_a_numeric_attribute_gets_an_arrow_from_its_low_end_to_its_high_end():
    _, scene = opened("tint=angle")
    arrow = trace(charts(meaning.parts(scene))["meaning-map"], "direction")
    way = np.diff([values(arrow["x"]), values(arrow["y"])])[:, 0]
    assert (np.diff(scene.atlas.places @ way) > 0).all()


def test_a_line_shows_the_flips_and_the_feature_that_gains_weight():
    """At one site the label follows the first feature, and at the other the second."""
    rng, site = np.random.default_rng(0), np.repeat(["a", "b"], 200)
    X = rng.normal(size=(400, 3))
    y = np.where(np.where(site == "a", X[:, 0], X[:, 1]) > 0, "yes", "no")
    X[:, 2] += 4 * (site == "b")
    link = "target=&epochs=40&vectors-tab=Between+two+domains&start=a&end=b"
    settings, scene = opened(link, DomainDataset(X, y, site, feature_names=["p", "q", "r"]))
    player, *rest = direction.parts(scene, settings.line)
    found, drawn, rows = direction.along(scene, settings.line), charts(rest), X[:200]
    rows = pd.DataFrame(rows, columns=["p", "q", "r"])
    first, last = (scene.models.latent.at(scene.vector_of(name)).predict(rows) for name in "ab")
    assert player.captions[-1].endswith(f" {np.mean(first != last):.0%} of the predictions flip")
    assert values(drawn["line-rule"]["data"][0]["x"]).sum() == np.sum(first != last) > 10
    assert (found.gains.iloc[-1].idxmax(), found.gains.iloc[-1].idxmin()) == ("q", "p")
    assert drawn["line-rows"]["layout"]["yaxis"]["ticktext"][0] == "r"


def test_a_line_between_angles_shows_their_mean_images():
    settings, scene = opened("vectors-tab=Between+two+domains")
    assert (settings.line.start, settings.line.end) == ("0", "75")
    both = charts(direction.parts(scene, settings.line))["line-rows"]["data"][0]["z"]
    mean = scene.data.X[scene.data.rows("75")].mean(axis=0)
    assert values(both).reshape(16, 32)[:, 16:].ravel() == pytest.approx(mean)


@pytest.mark.slow
def test_labels_are_said_to_do_little_on_the_digits_and_do_much_on_the_example():
    assert "next to nothing" in words(finished(add_labels.reveal, opened()[1], "30"))
    link = "&".join(f"{name}={value}" for name, (value,) in add_labels.WHERE_LABELS_HELP.items())
    settings, scene = opened(link)
    player, *rest = finished(add_labels.reveal, scene, settings.labelled)
    without, given = (float(player.captions[n].split("%")[0].split()[-1]) for n in (0, -1))
    assert given > without + 5 and "next to nothing" not in words(rest)


def uploaded(model, split):
    upload = UploadedModel.open(model_to_bytes(model), "mine", is_public=False)
    return finished(with_baseline, upload, split, False)


def test_an_uploaded_models_baseline_learns_from_that_models_sources():
    data, sources = load_dataset("turning-moons"), ["30", "60", "75"]
    split = Split.of(data, "45")
    models = uploaded(fit_method("latent", data, "45", sources, max_epochs=5), split)
    fair = evaluate(fit_method("baseline", data, "45", sources, max_epochs=5), data, "45").score
    assert models.baseline.source_domains_ == sources
    assert f"**{fair:.1%}** for the baseline" in verdict.summary(split, models)


def test_a_model_whose_sources_are_absent_is_set_beside_no_baseline():
    split = Split.of(table(names=["p", "q"]), "p")
    models = uploaded(fit_method("latent", table(), max_epochs=1), split)
    said = words(verdict.parts(split, models))
    assert "for the baseline" not in said and "no fair baseline" in said


def test_a_held_out_domain_in_other_units_is_ringed_and_explained():
    data = table(6)
    data.X[data.rows("site 3"), 1] *= 1000
    _, scene = opened("target=site+3&target=site+2&epochs=2", data)
    assert plain("site 3 is unlike every source") in words(verdict.unlike_notices(scene.atlas))
    ring = trace(charts(meaning.parts(scene))["meaning-map"], "unlike")
    assert values(ring["x"]) == pytest.approx([scene.place_of("site 3")[0]])


@pytest.mark.parametrize("text", ["[1]", '{"a": 1}', '{"a": {"x": [1]}}', "{"])
def test_attributes_from_a_damaged_state_file_are_refused(text):
    with pytest.raises((ValueError, TypeError)):
        own_attributes.from_texts([text])
