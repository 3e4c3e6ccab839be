import numpy as np
import pytest

from zsda_core import load_dataset
from zsda_core.preprocessing import Preprocessor


def test_auto_standardises_mixed_units_and_leaves_pixels():
    X = np.random.default_rng(0).normal(5, 1, (200, 3)) * [1, 1e6, 0]
    scaled = Preprocessor.fit("auto", X).transform(X)
    np.testing.assert_allclose(scaled.mean(axis=0), 0, atol=1e-9)
    np.testing.assert_allclose(scaled.std(axis=0), [1, 1, 0])
    assert Preprocessor.fit("auto", load_dataset("digit-sources").X).kind == "none"


def test_l2_keeps_an_empty_row_empty():
    X = np.array([[3.0, 4.0], [0.0, 0.0]])
    assert Preprocessor.fit("l2", X).transform(X).tolist() == [[0.6, 0.8], [0, 0]]


def test_an_unknown_kind_lists_the_choices():
    with pytest.raises(ValueError, match="none, l2, standardise"):
        Preprocessor.fit("minmax", np.ones((2, 2)))
