import pytest

from tests.views.vectors.opening import opened, table
from zsda_core.views.link import Link
from zsda_core.views.start import StartSettings
from zsda_core.views.vectors.settings import VectorsSettings

CURVES = "data=drifting-curves&epochs=2"


@pytest.mark.parametrize(
    "query",
    [
        "",
        "target=15&ready=0&z=0.5&z=-0.25&focus=45&subset=10&landscape=1",
        "data=vowels&tint=number+of+rows&vectors-tab=One+domain&about=68",
        "vectors-tab=Probe&probe=Mix&from=15&into=60",
        "vectors-tab=Probe&probe=Skew+classes&from=15&favour=0",
        f"{CURVES}&k=3&plane=z1+and+z3&stopped=1&vectors-tab=Add+labels&labelled=0.6",
        f"{CURVES}&method=latent-film&seed=4&vectors-tab=Is+the+map+real%3F&refits=1",
    ],
)
def test_settings_print_a_link_that_holds_their_values_and_gives_them_again(query):
    settings, _ = opened(query)
    assert Link.parse(f"?{query}").chosen.items() <= settings.query().items()
    assert opened(settings.link().partition("?")[2])[0] == settings


@pytest.mark.parametrize("query", ["", f"{CURVES}&stopped=1", "model=Upload&file=model-12345678"])
def test_the_choice_of_a_model_is_parsed_from_its_own_link(query):
    settings = VectorsSettings.parse(f"vectors?{query}")
    assert VectorsSettings.parse(settings.link()) == settings


@pytest.mark.parametrize("settings", [StartSettings(), StartSettings((-22.5,), write=True)])
def test_starts_dial_is_parsed_from_its_own_link(settings):
    assert StartSettings.parse(settings.link()) == settings


@pytest.mark.parametrize("query", ["z=1", "z=nan&z=0", "focus=7", "subset=3", "ready=20"])
def test_a_value_that_does_not_fit_is_refused(query):
    with pytest.raises(ValueError, match="is not a value"):
        opened(query)


def test_a_public_server_trains_for_fewer_epochs():
    address = "vectors?data=turning-moons&epochs=301"
    assert VectorsSettings.read(Link.parse(address)).recipe.epochs == 301
    assert VectorsSettings.read(Link.parse(address, is_public=True)).recipe.epochs == 300


def test_a_visitor_never_sees_the_attributes_of_anothers_upload():
    mine, theirs = table(), table()
    theirs.attributes = {"secret": dict.fromkeys(theirs.domain_names, 1)}
    assert opened("epochs=2&tint=secret", theirs)[0].tint == "secret"
    with pytest.raises(ValueError, match="is not a value"):
        opened("epochs=2&tint=secret", mine)
