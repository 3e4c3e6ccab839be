"""The committed results file, and the manual's digest of it."""

import re
from pathlib import Path

import numpy as np
import pytest

from zsda_core.registry import METHODS
from zsda_core.reproduce.catalogue import find_studies
from zsda_core.reproduce.result_tables import read_results, write_results
from zsda_core.reproduce.study import Plan

ROOT = Path(__file__).parents[2]
STORED = ROOT / "assets" / "results.json"


@pytest.fixture(scope="module")
def tables():
    return read_results(STORED)


def test_each_figure_in_the_digest_stands_in_the_table_that_it_names(tables):
    page = (ROOT / "docs" / "results.md").read_text("utf-8")
    rows = re.findall(r"^\|.*?\|(.*)\| `([\w/-]+)` \|$", page, re.MULTILINE)
    assert len(rows) > 20
    for text, name in rows:
        (table,) = (table for table in tables if table.id == name)
        stored = [value for cell in table.cells for value in (cell.mean, cell.paper) if value]
        for figure in re.findall(r"\d+\.\d+|\d+,\d{3}", text):
            digits = len(figure.partition(".")[2])
            assert figure in {f"{value:,.{digits}f}" for value in stored}, name


def test_reading_and_writing_change_nothing(tables, tmp_path):
    write_results(tables, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text("utf-8") == STORED.read_text("utf-8")


def test_each_table_says_how_to_repeat_it(tables):
    studies = {study.id: study for study in find_studies(["all"], Plan())}
    for table in tables:
        assert table.notes[: len(studies[table.id].notes)] == list(studies[table.id].notes)
        if table.measured:
            assert table.seeds and table.versions["numpy"] and table.data and not table.quick
            assert re.fullmatch(r"zsda reproduce [^/\\]+", table.command)


def test_each_mean_is_that_of_its_seeds(tables):
    draws_nothing = {method.label for method in METHODS.values() if not method.is_random}
    for table in tables:
        for cell in (cell for cell in table.cells if cell.mean is not None):
            fitted_once = len(cell.values) == 1 and cell.method in draws_nothing
            assert fitted_once or len(cell.values) == len(table.seeds)
            assert cell.mean == pytest.approx(np.mean(cell.values), abs=1e-3)


def test_mnist_r_is_never_shown_without_its_caveat(tables):
    on_mnist_r = [table for table in tables if "mnist-r" in table.data]
    assert on_mnist_r
    assert all("turned copies" in " ".join(table.notes) for table in on_mnist_r)
