"""What counts towards a limit, and files that are small only while they are packed."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.io import savemat

from tests.oversized import parquet, repeated_notes
from zsda_core.datasets.limits import PUBLIC_LIMITS, LimitError, Limits
from zsda_core.datasets.loading import load_upload

X = np.random.default_rng(0).normal(size=(3000, 3))
ROLES = {"label": np.arange(3000) % 2, "domain": np.arange(3000) // 1500}
TABLE = pd.DataFrame(X, columns=list("pqr")).assign(**ROLES, id=[f"r{i}" for i in range(3000)])


def saved(save):
    content = io.BytesIO()
    save(content)
    return content.getvalue()


FILES = {
    "t.csv": lambda: TABLE.to_csv(index=False).encode(),
    "t.parquet": lambda: parquet(TABLE),
    "vectors.parquet": lambda: parquet({"v": list(X), **ROLES}),
    "t.npz": lambda: saved(lambda file: np.savez(file, X=X, **ROLES)),
    "t.mat": lambda: saved(lambda file: savemat(file, {"X": X, **ROLES})),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_at_the_limits_is_read_whole_and_one_past_them_is_refused(name):
    upload, exact = {name: FILES[name]()}, {"cells": 9000, "rows": 3000, "scores": 6000}
    assert load_upload(upload, limits=Limits(**exact)).X.shape == (3000, 3)
    just_past = [(limit, value - 1) for limit, value in exact.items()]
    for limit, value in (*just_past, ("cells", 900), ("rows", 10)):
        with pytest.raises(LimitError, match=rf"Limits\({limit}="):
            load_upload(upload, limits=Limits(**{limit: value}))


@pytest.mark.parametrize("in_lists", [False, True])
@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.binary()])
def test_a_text_counts_each_time_that_it_repeats(kind, in_lists):
    content = repeated_notes(5000, 50_000, kind, in_lists)
    assert len(content) < 10_000
    with pytest.raises(LimitError, match="250,000,000 bytes once unpacked"):
        load_upload({"t.parquet": content}, limits=PUBLIC_LIMITS)


def test_so_does_a_value_of_fixed_length():
    content = parquet({"p": range(100), "notes": pa.array([b"a" * 1000] * 100, pa.binary(1000))})
    with pytest.raises(LimitError, match="100,000 bytes once unpacked"):
        load_upload({"t.parquet": content}, limits=Limits(unpacked_bytes=50_000))
