"""Compare's tab that gives a model file new rows."""

import pytest

from pages.parts.common.saved_model import MODEL, ROWS
from tests.methods.test_raw_rows import generated, read
from zsda_core import fit_method
from zsda_core.experiments.exports import predictions_table
from zsda_core.methods.model_files import model_to_bytes
from zsda_core.views import saved_model
from zsda_core.views.saved_model import Files

TAB = "Use a saved model"
TABLE = generated(0, "classification")
LATER = TABLE[TABLE.ward == "d"]


@pytest.fixture(scope="module")
def model():
    return fit_method("coral", read(TABLE, "classification"), "d")


def give(opened, name, content):
    file = ("model.zsda" if name == MODEL else "later.csv", content, "")
    opened.test.file_uploader(key=name).set_value(file if name == MODEL else [file])
    return opened.run()


def test_a_model_and_rows_give_predictions_that_outlast_a_change_of_tab(page, model):
    opened = give(page("compare", view=TAB), MODEL, model_to_bytes(model))
    assert "**Holds training rows:** yes" in opened.text
    give(opened, ROWS, LATER[::-1].assign(smokes="<b>cigars").to_csv(index=False).encode())
    assert "Predicted **40 rows** of d. On the 40 with a label" in opened.text
    assert r"\<b\>cigars" in opened.text
    opened.go("compare", view="Advice").go("compare", view=TAB)
    assert opened.test.dataframe[0].value["id"].tolist() == LATER.id[::-1].tolist()
    assert [button.label for button in opened.test.get("download_button")] == [
        "Download predictions"
    ]
    assert "Predicted" not in opened.press("Remove").text


def test_files_that_do_not_suit_get_a_message(page, model):
    opened = give(page("compare", view=TAB), MODEL, model_to_bytes(model)[:-9])
    assert "cut short" in opened.test.error[0].value
    give(opened.press("Remove"), MODEL, model_to_bytes(model))
    give(opened, ROWS, LATER.drop(columns="dose").to_csv(index=False).encode())
    assert "dose" in opened.test.error[0].value


@pytest.mark.parametrize("is_public", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_predictions_are_those_of_training(model, is_public):
    rows = Files({"later.csv": LATER.drop(columns="outcome").to_csv(index=False).encode()})
    asked = saved_model.request(Files({"m": model_to_bytes(model)}), rows, is_public)
    (answer,) = saved_model.answer(asked)
    expected = predictions_table(model, read(TABLE, "classification"), "d")
    assert answer.table[["id", "predicted"]].equals(expected[["id", "predicted"]])
    assert "no labels" in answer.parts[0].markdown
