"""``show_map`` and ``show_steps``: what their frames hold, and what they refuse."""

import json

import pytest

from tests.app.odd_data import blobs
from zsda_core import DomainDataset, fit_method, show_map, show_steps
from zsda_core.figures.parts import Columns


def flattened(parts):
    for part in parts:
        if isinstance(part, Columns):
            yield from flattened([inner for column in part.columns for inner in column])
        else:
            yield part


def charts(page):
    return {part.key: part for part in flattened(page.parts) if hasattr(part, "figure")}


def frames(chart):
    return json.loads(chart.figure)["frames"]


@pytest.fixture(scope="module")
def run():
    data = blobs()
    return fit_method("capls", data, "field", n_iter=3), data


def test_a_fitted_run_has_a_frame_of_its_pseudo_labels_for_each_step(run):
    model, data = run
    steps = frames(charts(show_steps(model, data, "field", layout="PCA"))["projection"])
    assert [step["data"][1]["text"] for step in steps] == [
        step.pseudo_labels.tolist() for step in model.steps_
    ]


def test_the_wrong_model_or_target_is_refused(run):
    model, data = run
    with pytest.raises(ValueError, match="needs a latent model"):
        show_map(model, data)
    with pytest.raises(ValueError, match="needs a CAPLS model"):
        show_steps(fit_method("1nn", data, "field"), data, "field")
    with pytest.raises(ValueError, match="another target"):
        show_steps(model, data, None)
    reordered = DomainDataset(data.X[::-1], data.y[::-1], data.domain[::-1])
    with pytest.raises(ValueError, match="another target"):
        show_steps(model, reordered, "field")
