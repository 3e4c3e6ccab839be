"""One run of CAPLS at the paper's size: from Amazon to Webcam, on 2,048 ResNet-50 features."""

import json

import numpy as np
import pytest

from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.figures.style import sample_rows
from zsda_core.inspection.capls_recording import record
from zsda_core.inspection.layouts import Drawn
from zsda_core.inspection.tsne import tsne_layout
from zsda_core.reproduce.benchmark_data import load_source


@pytest.fixture(scope="module")
def split(test_data):
    return Split.of(load_source("office31-resnet50", test_data), "webcam", "amazon")


@pytest.fixture(scope="module")
def run(split):
    drawn = Drawn(sample_rows(split.source_rows, 1200 - 795), split.target_rows)
    *_, whole = record(Trial.of("capls", split), drawn, tsne_layout)
    return whole


def test_the_iterative_solver_agrees_with_the_reference(test_data, split, run):
    reference = json.loads((test_data / "capls-reference.json").read_text())
    expected = reference["office31-resnet50"]["amazon>webcam"]
    steps, truth = run.model.steps_, split.data.y[split.target_rows]
    found = [100 * np.mean(step.pseudo_labels == truth) for step in steps]
    assert {step.solved_by for step in steps} == {"iterative"}
    assert found[0] == pytest.approx(expected[0], abs=0.15)
    assert found[20] == pytest.approx(expected[20], abs=0.5)


def test_the_picture_is_faithful(run):
    assert run.layouts[0].nearest_kept(run.drawn) >= 0.75
    assert run.layouts[20].nearest_kept(run.drawn) >= 0.95
