import json

import pytest

from zsda_core.views.playground import pictures
from zsda_core.views.playground.settings import PlaygroundSettings
from zsda_core.views.playground.stages import stages_of
from zsda_core.views.running import at_once


def played(query):
    settings = PlaygroundSettings.parse(f"playground?{query}")
    return settings, stages_of(settings, at_once)


def test_labels_solve_a_changed_rule_and_the_headline_follows_them():
    settings, stages = played("shift=label+rule&toy=With+a+few+labels")
    rival, mixed = stages[-1].accuracies
    assert stages[-1].name == "10 held-out labels" and mixed > 0.9 and rival < 0.75
    headline = pictures.headline(settings, stages)
    assert headline.player == pictures.player(settings, stages).name
    assert headline.texts[5].startswith(
        f"Using 5 held-out labels, the mixed model scores **{stages[5].accuracies[1]:.0%}**"
    )


@pytest.mark.parametrize("name", ["centred", "label-shift", "optimal-transport", "dann"])
def test_other_methods_have_regions_of_their_own(name):
    settings, stages = played(f"shift=translation&domains=3&toy=Other+methods&classic={name}")
    (stage,) = json.loads(pictures.regions(settings, stages).extra)["stages"]
    without, adapted = stage["chances"]
    assert without != adapted


def test_a_method_that_reads_the_held_out_rows_is_fitted_to_them_as_moved():
    link = "shape=blobs&shift=translation&domains=3&toy=Other+methods&classic=centred"
    _, (still,) = played(link)
    _, (shifted,) = played(f"{link}&moved=3&moved=0&moved=0&moved=1&moved=1")
    _, (turned,) = played(f"{link}&moved=0&moved=0&moved=180&moved=1&moved=1")
    assert shifted.accuracies[1] == still.accuracies[1] > 0.9 > 0.6 > shifted.accuracies[0]
    assert turned.accuracies[1] < 0.1
