import numpy as np
import pytest

from zsda_core import DomainDataset
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.reproduce.trials import TrialStore, run_trial


def test_any_difference_of_data_or_settings_makes_another_trial(blobs):
    X, y = blobs.X.copy(), blobs.y.copy()
    X[0, 0] += 1e-9
    y[0] = 1
    trials = [
        Trial.of("latent", Split.of(blobs, "a")),
        Trial.of("latent", Split.of(blobs, "b")),
        Trial.of("latent", Split.of(blobs, "a", ("b",))),
        Trial.of("latent", Split.of(blobs, "a"), seed=1),
        Trial.of("latent", Split.of(blobs, "a"), params={"n_latent": 3}),
        Trial.of("latent-film", Split.of(blobs, "a")),
        Trial.of("baseline", Split.of(blobs, "a")),
        Trial.of("capls", Split.of(blobs, "a")),
        Trial.of("slpp", Split.of(blobs, "a")),
        Trial.of("1nn", Split.of(blobs, "a")),
        Trial.of("1nn", Split.of(blobs, "a"), seed=1),
        Trial.of("latent", Split.of(DomainDataset(X, blobs.y, blobs.domain, name="blobs"), "a")),
        Trial.of("latent", Split.of(DomainDataset(blobs.X, y, blobs.domain, name="blobs"), "a")),
    ]
    assert len({trial.key for trial in trials}) == len(trials)


def test_the_same_fit_is_one_trial_however_it_is_spelt(blobs):
    renamed = DomainDataset(blobs.X, blobs.y, blobs.domain, name="other")
    spelt_out = Trial.of("capls", Split.of(renamed, "a", ("b", "c")), params={"n_iter": 20})
    assert spelt_out.key == Trial.of("capls", Split.of(blobs, "a")).key


def test_a_trial_scores_as_a_plain_run_does(blobs):
    outcome = run_trial(Trial.of("latent", Split.of(blobs, "a"), seed=3, params={"max_epochs": 4}))
    model = fit_method("latent", blobs, "a", seed=3, max_epochs=4)
    assert outcome["score"] == 100 * evaluate(model, blobs, "a").score
    assert outcome["validation"] == model.validation_score_
    assert outcome["posteriors"]["domains"] == ["b", "c", "a"]
    held_out = model.posterior(blobs.X[blobs.rows("a")])
    np.testing.assert_allclose(outcome["posteriors"]["means"][-1], held_out.mean, atol=1e-5)


def test_an_error_names_its_trial(blobs):
    with pytest.raises(ValueError, match="latent on blobs for a, seed 0: n_latent"):
        run_trial(Trial.of("latent", Split.of(blobs, "a"), params={"n_latent": 0}))


def test_a_damaged_file_counts_as_not_run(blobs, tmp_path):
    trial = Trial.of("slpp", Split.of(blobs, "a"))
    TrialStore(tmp_path).put(trial, {"score": 50.0})
    assert TrialStore(tmp_path).get(trial) == {"score": 50.0}
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:40])
    assert TrialStore(tmp_path).get(trial) is None
