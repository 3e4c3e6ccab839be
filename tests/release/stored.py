"""Where the files of each release are, and how to compare with what that release gave.

Each folder tests/fixtures/release-N was written by that release, and must never be rewritten.
"""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
from typer.testing import CliRunner

from zsda_core.cli import app

FIRST = Path(__file__).parents[1] / "fixtures" / "release-1"
SECOND = FIRST.with_name("release-2")


def read_json(path):
    return json.loads(path.read_text())


def zsda(*arguments):
    result = CliRunner().invoke(app, [str(argument) for argument in arguments])
    assert result.exit_code == 0, result.output
    return result


def assert_same_values(found, expected, tolerance=1e-5):
    """Labels are equal. Numbers are close, since another CPU rounds otherwise."""
    if found.dtype.kind in "OU":
        assert found.tolist() == expected
    else:
        np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)


def assert_same_csv(found, expected, tolerance=1e-4):
    tables = [pd.read_csv(io.StringIO(text)) for text in (found, expected)]
    pd.testing.assert_frame_equal(*tables, rtol=tolerance, atol=tolerance)
