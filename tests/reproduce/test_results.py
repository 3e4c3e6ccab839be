"""The committed results file, and the page that was written from it."""

import re
from pathlib import Path

import numpy as np
import pytest

from zsda_core.registry import METHODS
from zsda_core.reproduce import table_text
from zsda_core.reproduce.catalogue import TITLES, find_studies
from zsda_core.reproduce.result_tables import read_results, write_results
from zsda_core.reproduce.study import Plan

ROOT = Path(__file__).parents[2]
STORED = ROOT / "assets" / "results.json"


@pytest.fixture(scope="module")
def tables():
    return read_results(STORED)


def test_the_docs_page_is_the_results_file_in_markdown(tables):
    assert (ROOT / "docs" / "results.md").read_text("utf-8") == table_text.markdown(tables, TITLES)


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
