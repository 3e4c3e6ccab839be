"""What each built-in method of the second release made of one small table, with one seed."""

import pytest
import torch

from tests.release.stored import SECOND, assert_same_values, read_json
from zsda_core import evaluate, fit_method, load_dataset
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.zero_shot import run_zero_shot

RELEASED = read_json(SECOND / "scores.json")
# These were mended since, and so give other results under other keys.
MENDED = ("label-shift", "subspace-alignment", "dann", "latent", "latent-film", "latent-conv")
WITH_DROPOUT = ("baseline-film", "baseline-conv")
SEED = 3
TARGET = "east"
# Rounding, which differs between CPUs, grows during a fit. Another seed moves values far more.
TOLERANCE = 2e-3

pytestmark = pytest.mark.filterwarnings("ignore:X does not have valid feature names")


def drops_out_as_released():
    """Whether a seed gives the mask that it gives in the pinned torch, whose checksum is 1039."""
    kept = torch.empty(50).bernoulli_(0.8, generator=torch.Generator().manual_seed(1))
    return kept.cumsum(0).sum() == 1039


def pens(task):
    label, other = ("label", "weight") if task == "classification" else ("weight", "label")
    return load_dataset(SECOND / "tables" / "pens.csv", label_column=label, drop=[other])


@pytest.mark.parametrize("case", [case for case in RELEASED if case.split()[0] not in MENDED])
def test_a_method_scores_and_predicts_as_it_did(case):
    (method, task), then = case.split(), RELEASED[case]
    if method in WITH_DROPOUT and not drops_out_as_released():
        pytest.skip("This build of torch draws other dropout masks from a seed.")
    data = pens(task)
    if "harmonic_mean" in then["scores"]:
        result = run_zero_shot(method, data, TARGET, seed=SEED, **then["params"])
        model, scores = result.model, {name: getattr(result, name) for name in then["scores"]}
    else:
        model = fit_method(method, data, TARGET, seed=SEED, **then["params"])
        scores = evaluate(model, data, TARGET).scores
    assert scores == pytest.approx(then["scores"], rel=TOLERANCE)
    call = "predict_proba" if "predict_proba" in then else "predict"
    first_rows = getattr(model, call)(data.X[data.rows(TARGET)])[: len(then[call])]
    assert_same_values(first_rows, then[call], TOLERANCE)


@pytest.mark.parametrize("case", RELEASED)
def test_a_trial_keeps_the_key_under_which_its_outcome_is_stored(case):
    (method, task), then = case.split(), RELEASED[case]
    trial = Trial.of(method, Split.of(pens(task), TARGET), SEED, then["params"])
    # Every network's results changed on tables with columns of 0 and 1.
    has_changed = method in MENDED or "epochs" in trial.method.offers
    assert (trial.key != then["trial_key"]) == has_changed
