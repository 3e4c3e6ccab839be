"""A lesson's figure, and the page that its settings open."""

import pytest

from tests.views.vectors.opening import charts, finished, opened
from zsda_core.experiments.evaluation import features_for
from zsda_core.views import data as data_page
from zsda_core.views.link import Link
from zsda_core.views.running import at_once
from zsda_core.views.vectors import explorer, probe
from zsda_core.views.vectors.exhibits import FIGURES


def exhibit(figure, address):
    link = Link.parse(address)
    found = FIGURES[figure](link, at_once)
    link.check()
    return found


def page_of(found):
    return opened(found.settings.link().removeprefix("vectors?"))


def test_a_swap_opens_on_the_speaker_at_the_others_vector():
    found = exhibit("swap", "vectors?data=vowels&tint=voice&focus=68")
    settings, scene = page_of(found)
    assert settings.looking.focus == "68"
    assert settings.looking.z == pytest.approx(scene.vector_of(found.facts["other"]), rel=1e-3)
    data, rows, model = scene.data, scene.data.rows("68"), scene.models.latent
    right = model.at(settings.looking.z).predict(features_for(model, data, rows)) == data.y[rows]
    assert right.mean() == pytest.approx(found.facts["swapped"])


def test_a_set_size_opens_on_the_same_cloud_whatever_else_its_link_had_in_focus():
    found = exhibit("set-size", "vectors?subset=5&focus=60&z=1&z=1")
    (choice,), (settings, scene) = found.parts(), page_of(found)
    on_page = [
        explorer.map_chart(scene, settings.looking),
        explorer.sizes_chart(scene, settings.looking),
    ]
    assert choice.start == "5" and charts(choice.parts_for("5")) == charts(on_page)


def test_a_rotation_opens_its_tab_though_its_link_names_another():
    found = exhibit("rotation", "vectors?vectors-tab=One+domain&stage=33")
    settings, scene = page_of(found)
    assert found.parts()[0].start == 33 and found.settings.query()["stage"] == ["33"]
    path = finished(probe.trace, scene.split, scene.models, settings.probe)
    assert charts(probe.parts(scene, settings.probe.probe, path)) == charts(found.parts())


@pytest.mark.parametrize("figure", ["images", "points"])
@pytest.mark.parametrize("address", ["data?look=Points+by+label", "vectors?target=75"])
def test_the_rows_open_on_the_data_page(figure, address):
    found = exhibit(figure, address)
    settings = data_page.DataSettings.parse(found.settings.link())
    assert charts(data_page.rows(settings)) == charts(found.parts())


def test_a_link_to_an_uploaded_model_has_one_trained_in_its_place():
    found = exhibit("map", "vectors?data=turning-moons&model=Upload&file=model-1&epochs=2")
    assert (found.settings.model, found.settings.recipe.epochs) == ("Train", 2)


def test_a_figure_needs_a_held_out_domain():
    with pytest.raises(ValueError, match="needs a held-out domain"):
        exhibit("map", "vectors?target=")
