import numpy as np
import pytest

from zsda_core import DomainDataset, load_dataset
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.inspection.capls_recording import (
    Branch,
    moments,
    nearest_sources,
    record,
    record_branch,
)
from zsda_core.inspection.layouts import Drawn

PARAMS = {"n_components": 16, "n_iter": 5}


@pytest.fixture(scope="module")
def data():
    return load_dataset("digit-sources")


def recordings(data):
    drawn = Drawn(data.rows("uci")[::9], data.rows("mnist")[::9])
    return list(record(Trial.of("capls", Split.of(data, "mnist"), params=PARAMS), drawn))


@pytest.fixture(scope="module")
def so_far(data):
    return recordings(data)


def test_each_recording_stays_as_it_was_yielded(so_far):
    for count, run in enumerate(so_far, 1):
        assert len(run.model.steps_) == len(run.history) == len(run.layouts) == count
        assert run.n_steps == 6
    assert len({run.fingerprint for run in so_far}) == 6


def test_the_history_scores_every_row_as_a_plain_fit_does(data, so_far):
    progress = so_far[-1].history.progress
    for method, step, n_iter in [("slpp", 0, 0), ("capls", 5, 5)]:
        model = fit_method(method, data, "mnist", n_components=16, n_iter=n_iter)
        assert progress["accuracy"][step] == pytest.approx(evaluate(model, data, "mnist").score)


def test_selected_rows_are_those_from_the_cut_off_up(so_far):
    history = so_far[-1].history
    above = history.confidence[1] >= history.cut_offs(2)[history.labels[1]]
    np.testing.assert_array_equal(above, history.selected[2])


def test_layouts_move_little_from_step_to_step(so_far):
    places = np.array([layout.places for layout in so_far[-1].layouts])
    moves = np.linalg.norm(np.diff(places, axis=0), axis=(1, 2))
    assert (moves < 0.5 * np.linalg.norm(places[0])).all()


def test_held_out_labels_move_no_point(data, so_far):
    y, target = data.y.copy(), data.rows("mnist")
    y[target] = np.random.default_rng(0).permutation(y[target])
    shuffled = recordings(DomainDataset(data.X, y, data.domain))[-1]
    assert shuffled.layouts[-1].fingerprint == so_far[-1].layouts[-1].fingerprint
    assert shuffled.fingerprint != so_far[-1].fingerprint


def test_a_branch_shares_its_past_and_its_script_repeats_it(data, so_far):
    trunk, branch = so_far[-1], Branch(2, {"selection": "global"}, {0: 7, 1: 7}, [2])
    *_, run = record_branch(trunk, branch, Split.of(data, "mnist"))
    assert run.layouts[:3] == trunk.layouts[:3]
    assert run.history.corrected.sum(axis=1).tolist() == [0, 0, 0, 2, 2, 2]
    assert not run.history.selected[3:, 2].any()
    names = {}
    lines = branch.script(Split.of(data, "mnist"))
    assert "place[('mnist', 1797)]: 7" in lines
    exec(script_for(Trial.of("capls", Split.of(data, "mnist"), params=PARAMS)) + lines, names)
    np.testing.assert_array_equal(names["branch"].steps_[-1].pseudo_labels, run.history.names(-1))


def test_a_step_is_three_phases_that_each_change_one_thing():
    assert [(*moment, moment.phase) for moment in moments(2, phases=True)] == [
        (0, 0, 0, "relabel"),
        (1, 0, 0, "select"),
        (1, 1, 0, "refit"),
        (1, 1, 1, "relabel"),
    ]
    assert moments(3) == [(0, 0, 0), (1, 1, 1), (2, 2, 2)]


def test_nearest_sources_are_nearest_in_the_subspace(data, so_far):
    step, source, row = so_far[-1].model.steps_[-1], data.rows("uci")[5:], data.rows("mnist")[:1]
    gaps = np.linalg.norm(step.transform(data.X[source]) - step.transform(data.X[row]), axis=1)
    assert nearest_sources(step, data, row, source, 3).tolist() == [
        source[gaps.argsort()[:3]].tolist()
    ]
