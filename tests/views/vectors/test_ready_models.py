import numpy as np
import pytest

from scripts.build_tilted_models import RATES, train
from zsda_core import evaluate, fit_method, load_dataset
from zsda_core.views.link import Link
from zsda_core.views.split_choice import SplitChoice
from zsda_core.views.vectors import tilted
from zsda_core.views.vectors.ready_models import TILTED, has_ready_model, ready


@pytest.mark.parametrize("angle", ["0", "15", "30", "45", "60", "75"])
def test_each_ready_model_lacks_its_angle_and_is_what_training_gives(angle):
    data, pair = load_dataset("rotated-digits"), ready(angle)
    others = [name for name in data.domain_names if name != angle]
    assert pair.latent.source_domains_ == pair.baseline.source_domains_ == others
    assert pair.epochs == pair.recipe.epochs
    fresh = fit_method("latent", data, angle, max_epochs=2)
    np.testing.assert_allclose(fresh.history_[2].means, pair.latent.history_[2].means, atol=0.01)


def test_the_ready_vowel_model_is_what_training_gives_and_sorts_the_voices():
    data, model = load_dataset("vowels"), ready("fold-1", "vowels").latent
    fresh = fit_method("latent", data, sources=model.source_domains_, max_epochs=2)
    np.testing.assert_allclose(fresh.history_[2].means, model.history_[2].means, atol=0.01)
    voices = np.array([data.attributes["voice"][name] for name in model.source_domains_])
    means = model.source_posterior_.mean
    centres = np.array([means[voices == voice].mean(axis=0) for voice in np.unique(voices)])
    nearest = np.linalg.norm(means[:, None] - centres, axis=2).argmin(axis=1)
    assert np.mean(np.unique(voices)[nearest] == voices) > 0.8


def test_the_ready_tilted_model_gains_on_digits_and_tilts_that_it_never_saw():
    split, pair = (
        SplitChoice.read(Link.parse("?data=tilted-digits")).split,
        ready("between", TILTED),
    )
    assert has_ready_model(split) and len(split.sources) == 13 and len(split.targets) == 12
    assert pair.script(split) is None  # none that the app can write would train it again
    ours, theirs = (
        evaluate(m, split.data, split.targets).score for m in (pair.latent, pair.baseline)
    )
    assert ours > theirs + 0.02  # benchmarks/digits.py holds the figure
    assert tilted.overall() == pytest.approx({"adapted": ours, "baseline": theirs})
    # The map does not cross itself: each source's nearest is the next tilt, or the one before.
    means = pair.latent.source_posterior_.mean
    nearest = np.linalg.norm(means[:, None] - means, axis=2).argsort()[:, 1]
    assert (abs(nearest - np.arange(13)) == 1).all()


@pytest.mark.slow
def test_the_ready_tilted_model_is_what_its_script_gives():
    fresh = train("latent", rates={1: next(iter(RATES.values()))})
    stored = ready("between", TILTED).latent
    np.testing.assert_allclose(fresh.history_[0].means, stored.history_[0].means, atol=0.01)
    assert fresh.history_[1].log_likelihood == pytest.approx(
        stored.history_[1].log_likelihood, 0.05
    )
