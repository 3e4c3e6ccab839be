from dataclasses import replace

import numpy as np
import pytest

from zsda_core.inspection.capls_history import UNLABELLED, History


@pytest.fixture
def history():
    """Five rows, of which one flips for the better, one for the worse, and so on."""
    labels = np.array([[1, 1, 0, 0, 0], [0, 0, 1, 1, 0]])
    nothing = np.zeros((2, 5), dtype=bool)
    return History(
        classes=np.array(["a", "b", "c"]),
        rows=np.array([10, 12, 14, 16, 18]),
        truth=np.array([0, 1, 2, UNLABELLED, 0]),
        labels=labels,
        confidence=np.array([[0.4, 0.6, 0.5, 0.7, 0.8], [0.9] * 5]),
        selected=np.array([[0, 0, 0, 0, 0], [0, 1, 0, 1, 1]], dtype=bool),
        fitted=labels[[0, 0]],
        corrected=nothing,
        banned=nothing,
    )


def test_progress_scores_labelled_rows_and_counts_all(history):
    first, second = history.progress.to_dict("records")
    assert (first["accuracy"], first["flipped"], first["selected"]) == (0.5, 0, 0)
    assert np.isnan(first["selected_accuracy"])
    assert second == pytest.approx(
        {"accuracy": 0.5, "balanced_accuracy": 1 / 3, "selected": 0.6, "departed": 0.8}
        | {"selected_accuracy": 1, "unselected_accuracy": 0, "flipped": 4}
        | {"better": 1, "worse": 1, "still wrong": 1, "unscored": 1}
    )


def test_a_cut_off_is_the_least_confidence_that_the_step_chose_by(history):
    np.testing.assert_array_equal(history.cut_offs(1), [0.7, 0.6, np.nan])
    assert np.isnan(history.cut_offs(0)).all()


def test_a_corrected_row_sets_no_cut_off(history):
    corrected = np.array([[0] * 5, [0, 0, 0, 1, 0]], dtype=bool)
    assert replace(history, corrected=corrected).cut_offs(1)[0] == 0.8


def test_flips_name_the_old_and_the_new_label(history):
    flips = history.flips(1)
    assert flips.loc["b", "a"].tolist() == [1, 1, 0, 0]
    assert flips.loc["a", "b"].tolist() == [0, 0, 1, 1]
    assert history.flips(0).empty


def test_a_class_that_is_never_predicted_keeps_its_line(history):
    assert history.confusion(1).to_numpy().tolist() == [[2, 0, 0], [1, 0, 0], [0, 1, 0]]
    assert history.class_scores(1)["accuracy"].to_dict() == {"a": 1, "b": 0, "c": 0}


def test_with_no_labels_the_first_guess_is_the_reference(history):
    blind = replace(history, truth=np.full(5, UNLABELLED))
    assert not blind.scored
    assert blind.progress["accuracy"].isna().all()
    assert blind.progress["unscored"].tolist() == [0, 4]
    assert blind.confusion(1).to_numpy().tolist() == [[1, 2, 0], [2, 0, 0], [0, 0, 0]]


def test_the_restless_rows_are_those_that_flipped(history):
    assert history.most_restless(np.array([18, 14]), 1).tolist() == [14]
