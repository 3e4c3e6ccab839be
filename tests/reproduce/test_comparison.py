import pytest

from zsda_core import DomainDataset
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.experiments.split import Split
from zsda_core.experiments.zero_shot import run_zero_shot
from zsda_core.reproduce.comparison import HELD_OUT, iter_comparison


def test_tables_grow_and_end_with_the_scores_of_plain_runs(blobs):
    updates = list(iter_comparison(Split.of(blobs, ["a"], ["b"]), ["latent", "capls", "1nn"], 2, 3))
    last = updates[-1]
    assert (last.done, last.total) == (5, 5)
    assert sorted({update.done for update in updates}) == [0, 1, 2, 3, 4, 5]
    assert next(update for update in updates if update.tables).tables[0].methods == [
        "Latent domain vectors"
    ]

    held_out, zero_shot = last.tables
    models = [fit_method("latent", blobs, "a", "b", seed, max_epochs=3) for seed in (0, 1)]
    scores = [100 * evaluate(model, blobs, "a").score for model in models]
    assert held_out.cell(HELD_OUT, "Latent domain vectors").values == pytest.approx(
        scores, abs=1e-3
    )
    single = held_out.cell(HELD_OUT, "CAPLS")
    assert (len(single.values), single.spread) == (1, None)
    assert not any(cell.best or cell.p_value is not None for cell in held_out.cells)
    assert "CAPLS kept d = 6." in held_out.notes and "on these 60 rows" in held_out.findings[0]
    expected = 100 * run_zero_shot("1nn", blobs, "a", "b", seed=1).harmonic_mean
    assert zero_shot.cell("H", "1-NN").values[1] == pytest.approx(expected, abs=1e-3)


def test_a_zero_shot_method_is_scored_on_every_held_out_domain(blobs):
    *_, last = iter_comparison(Split.of(blobs, ["a", "c"], ["b"]), ["1nn"], 1)
    expected = 100 * run_zero_shot("1nn", blobs, ["a", "c"], "b").harmonic_mean
    assert last.tables[0].cell("H", "1-NN").mean == pytest.approx(expected, abs=1e-3)


def test_classes_as_numbers_and_as_text_score_alike(blobs):
    model = fit_method("slpp", blobs, "a")
    as_text = DomainDataset(blobs.X, blobs.y.astype(str), blobs.domain)
    assert evaluate(model, as_text, "a").score == evaluate(model, blobs, "a").score > 0
