import numpy as np
import pytest

from zsda_core import DomainDataset, load_dataset
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.files import ASSETS
from zsda_core.reproduce.result_tables import read_results

OWN = "Run your own"


def press_run(shown):
    next(button for button in shown.test.button if button.label == "Run").click()
    return shown.run()


def test_every_stored_table_is_drawn_at_once(page):
    shown = page("compare")
    assert "turned copies of training images" in shown.text
    for table in read_results(ASSETS / "results.json"):
        shown.go("compare", experiment=table.experiment, table=table.id)
        assert shown.settings["table"] == [table.id]
        assert shown.charts["stored"]["data"]
        assert list(shown.test.dataframe[0].value.index) == table.cases
    assert "compare" not in [view for _, view in shown.visitor.jobs]


def test_a_table_that_was_not_run_says_so(page):
    shown = page("compare", experiment="capls-table3")
    assert "Not run here" in shown.text
    assert "MEDA (quoted)" in shown.charts["means"]["layout"]["yaxis"]["ticktext"]


def test_chosen_methods_run_on_the_current_split_only_when_asked(page):
    split = {"data": "rotated-digits", "target": "45", "source": "30"}
    shown = page("compare", view=OWN, methods=["baseline", "1nn"], trials="1", length="20", **split)
    assert not shown.charts
    press_run(shown)

    data = load_dataset("rotated-digits")
    model = fit_method("baseline", data, "45", "30", max_epochs=20)
    drawn = shown.charts["compare-held-out"]["data"][0]["x"]
    assert drawn == pytest.approx([100 * evaluate(model, data, "45").score])
    assert shown.charts["compare-zero-shot"]["layout"]["xaxis"]["ticktext"] == [
        "known",
        "unseen",
        "H",
    ]

    shown.test.selectbox("set-trials").set_value(2)
    assert not shown.run().charts


def test_only_methods_that_suit_the_data_are_offered(page):
    def offered(data):
        return " ".join(
            page("compare", view=OWN, data=data).test.multiselect("set-methods").options
        )

    assert "CAPLS" in offered("rotated-digits")
    assert "convolutions" in offered("rotated-digits")
    assert "convolutions" not in offered("turning-moons")
    assert "CAPLS" not in offered("drifting-curves")


def test_an_unlabelled_target_is_explained(page):
    X = np.random.default_rng(0).normal(size=(40, 3))
    upload = DomainDataset(X, ["a", "b"] * 10 + [""] * 20, ["lab"] * 20 + ["field"] * 20)
    assert "nothing to score" in page("compare", upload, view=OWN).text
