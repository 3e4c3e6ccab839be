"""``zsda predict`` on ten times the rows: reading, encoding, predicting, warning and writing."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from typer.testing import CliRunner

from benchmarks.measure import Row, best_time
from zsda_core import fit_method, load_dataset, save_model
from zsda_core.cli import app

N_ROWS, MOST_RATIO = 10_000, 12
METHODS = {"centred": {}, "boosting": {}, "coral": {}, "latent": {"max_epochs": 2}}


def table(n_rows: int, sites: str) -> pd.DataFrame:
    """Ten measurements with a few gaps, a category, and three classes."""
    rng = np.random.default_rng(0)
    kind = rng.integers(3, size=n_rows)
    X = (rng.normal(size=(n_rows, 10)) + rng.normal(size=(3, 10))[kind]).round(3)
    X[rng.random(X.shape) < 0.01] = np.nan
    return (
        pd.DataFrame(X)
        .add_prefix("x")
        .assign(
            colour=rng.choice(["red", "green", "blue"], n_rows),
            site=rng.choice(list(sites), n_rows),
            label=np.array(["cat", "dog", "eel"])[kind],
        )
    )


def predict(model: Path, rows: Path) -> None:
    result = CliRunner().invoke(app, ["predict", str(model), str(rows)], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr


def rows() -> Iterator[Row]:
    data = load_dataset(table(3000, "abcde"), missing="fill")
    with TemporaryDirectory() as folder:
        model, few, many = (Path(folder, name) for name in ("model", "few.csv", "many.csv"))
        table(N_ROWS, "xyz").to_csv(few, index=False)
        table(10 * N_ROWS, "xyz").to_csv(many, index=False)
        for name, settings in METHODS.items():
            save_model(fit_method(name, data, **settings), model)
            small, large = (best_time(partial(predict, model, file), 2) for file in (few, many))
            yield Row(
                f"zsda predict with {name}, {10 * N_ROWS:,} rows",
                f"{large:.3g} s",
                f"{N_ROWS:,} rows, {small:.3g} s",
                f"{large / small:.3g} ×",
                f"at most {MOST_RATIO} ×",
                large / small <= MOST_RATIO,
            )
