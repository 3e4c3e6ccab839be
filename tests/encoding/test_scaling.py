import numpy as np
import pytest

from zsda_core import DomainDataset, evaluate, fit_method, load_dataset
from zsda_core.encoding.scaling import Preprocessor


def test_auto_standardises_mixed_units_and_leaves_pixels():
    X = np.random.default_rng(0).normal(5, 1, (200, 3)) * [1, 1e6, 0]
    scaled = Preprocessor.fit("auto", X).transform(X)
    np.testing.assert_allclose(scaled.mean(axis=0), 0, atol=1e-9)
    np.testing.assert_allclose(scaled.std(axis=0), [1, 1, 0])
    assert Preprocessor.fit("auto", load_dataset("digit-sources").X).kind == "none"


def test_a_rare_category_does_not_outweigh_its_row_in_a_network():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(50, 9, 1000), np.arange(1000) == 0])
    data = DomainDataset(X, X[:, 0], np.arange(1000) % 2)

    def largest(**params):
        scaling = fit_method("baseline", data, max_epochs=0, **params).preprocessor_
        return np.abs(scaling.transform(X)).max(axis=0)

    assert largest()[1] == pytest.approx(0.999)
    assert largest(preprocessing="standardise") == pytest.approx([largest()[0], 999**0.5])


def test_l2_keeps_an_empty_row_empty():
    X = np.array([[3.0, 4.0], [0.0, 0.0]])
    assert Preprocessor.fit("l2", X).transform(X).tolist() == [[0.6, 0.8], [0, 0]]


def test_an_unknown_kind_lists_the_choices():
    with pytest.raises(ValueError, match="none, l2, standardise"):
        Preprocessor.fit("minmax", np.ones((2, 2)))


@pytest.mark.parametrize(
    ("centres", "spreads", "kind"),
    [
        ([0] * 25, [100] * 24 + [1e-4], "standardise"),
        ([0] * 200, [100] * 199 + [1e-4], "standardise"),
        ([310, 120, 70], [0.5, 15, 10], "standardise"),
        ([310] * 100, [0.1] * 100, "standardise"),
        ([500, 500], [100, 100], "standardise"),
        ([0, 1, 0], [1, 0.5, 0], "standardise"),
        ([7] * 100, [0.3] * 100, "standardise"),
        ([100] * 100, [30] * 100, "none"),
    ],
)
def test_auto_lets_no_column_drown(centres, spreads, kind):
    X = np.random.default_rng(0).normal(centres, spreads, (200, len(centres)))
    assert Preprocessor.fit("auto", X).kind == kind


def test_auto_heeds_a_rare_category_in_a_table():
    X = np.c_[np.linspace(0, 15, 100), np.arange(100) < 10]
    assert Preprocessor.fit("auto", X).kind == "standardise"


@pytest.mark.parametrize(("method", "params"), [("latent", {"max_epochs": 5}), ("capls", {})])
@pytest.mark.filterwarnings("ignore:This subspace")
def test_a_columns_unit_and_offset_change_no_result(method, params):
    vowels, scores = load_dataset("vowels"), []
    for X in (np.log(vowels.X), np.log(vowels.X) - 6, np.log(vowels.X) * [1000, 0.01] + 5):
        data = DomainDataset(X, vowels.y, vowels.domain)
        scores.append(
            evaluate(fit_method(method, data, ["1", "70"], **params), data, ["1", "70"]).score
        )
    assert len(set(scores)) == 1
