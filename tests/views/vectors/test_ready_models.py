import numpy as np
import pytest

from zsda_core import fit_method, load_dataset
from zsda_core.views.vectors.ready_models import ready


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
