"""Each protocol is the paper's: its splits, grids and printed figures."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from zsda_core import DomainDataset
from zsda_core.reproduce import published_scores
from zsda_core.reproduce.benchmark_data import MissingDataError, load_source
from zsda_core.reproduce.catalogue import find_studies, merged
from zsda_core.reproduce.latent_paper import angle_order
from zsda_core.reproduce.result_tables import Cell, Table
from zsda_core.reproduce.study import Plan


def slots_of(study_id, data, **plan):
    studies = find_studies([study_id.partition("/")[0]], Plan(**plan))
    return list(next(study for study in studies if study.id == study_id).slots(data))


def keys(slots):
    return {trial.key for slot in slots for trial in slot.candidates}


@pytest.fixture(scope="module")
def mnist_r(test_data):
    return load_source("mnist-r", test_data)


def test_table_1_has_the_papers_trials_and_grids(mnist_r):
    slots = slots_of("latent-table1/mnist-r", mnist_r)
    assert len(slots) == 10 * 6 * 4
    (study,) = find_studies(["latent-table1"], Plan(), only=["mnist-r"])
    assert {slot.case for slot in slots} | {"Mean"} == set(study.printed["latent"])
    sizes = {slot.method: len(slot.candidates) for slot in slots}
    assert sizes == {"Latent domain vectors": 9, "Baseline": 1, "CCSA": 4, "CrossGrad": 20}


def test_the_small_grid_is_part_of_the_papers_and_favours_no_method(mnist_r):
    small = slots_of("latent-table1/mnist-r", mnist_r, trials=1, grid="small")
    assert keys(small) < keys(slots_of("latent-table1/mnist-r", mnist_r, trials=1))
    assert len({len(slot.candidates) for slot in small if slot.method != "Baseline"}) == 1


def test_figures_3_and_4_need_no_fit_beyond_table_1(mnist_r):
    table = keys(slots_of("latent-table1/mnist-r", mnist_r, trials=1))
    assert keys(slots_of("latent-figure3/mnist-r", mnist_r, trials=1)) < table
    assert keys(slots_of("latent-figure4/mnist-r", mnist_r, trials=1)) < table


def test_iot_uses_the_papers_eight_devices_of_nine(test_data):
    data = load_source("n-baiot", test_data)
    trials = [slot.candidates[0] for slot in slots_of("latent-table1/iot", data, trials=1)]
    used = {frozenset((*trial.split.targets, *trial.split.sources)) for trial in trials}
    assert used == {frozenset(name for name in data.domain_names if "1003" not in name)}
    assert len({trial.split.targets for trial in trials}) == 8


def test_all_methods_get_the_same_draw_of_schools(test_data):
    data = load_source("school", test_data)
    slots = slots_of("latent-table1/school-raw", data, trials=2)
    draws = {
        (s.seed, s.case, t.split.sources, t.split.targets) for s in slots for t in s.candidates
    }
    assert len(draws) == len({frozenset(draw[2]) for draw in draws}) == 8
    assert {len(draw[2]) for draw in draws} == {14, 21, 35, 70}
    assert all(sorted(draw[2] + draw[3]) == sorted(data.domain_names) for draw in draws)


def test_figure_2_varies_one_setting_at_a_time(blobs):
    for parameter, expected in {
        "n_components": {(d, 20) for d in (16, 32, 64, 128, 256, 512)},
        "n_iter": {(128, t) for t in (5, 10, 15, 20, 25, 30)},
    }.items():
        slots = slots_of(f"capls-figure2/office-home-{parameter}", blobs)
        settings = [slot.candidates[0].identity["settings"] for slot in slots]
        assert {(s["n_components"], s["n_iter"]) for s in settings} == expected


def test_a_data_set_of_another_layout_is_refused():
    data = DomainDataset(np.eye(4), [0, 1, 0, 1], ["a", "a", "b", "b"])
    with pytest.raises(ValueError, match="Danmini"):
        slots_of("latent-table1/iot", data)
    with pytest.raises(ValueError, match="realworld"):
        slots_of("capls-table4/office-home-from-realworld", data)


def test_each_file_of_published_figures_belongs_to_a_study():
    folder = Path(published_scores.__file__).with_name("published")
    files = {f"{path.parent.name}/{path.stem}" for path in folder.rglob("*.csv")}
    assert len(files) == 7
    assert files == {study.id for study in find_studies(["all"], Plan()) if study.printed}


@pytest.mark.parametrize(
    "table", ["table1/mnist-r", "table1/iot", "decaf6", "office31-resnet50", "office-home"]
)
def test_the_printed_means_agree_with_the_printed_rows(table):
    experiments = ["latent-table1", "capls-table1", "capls-table2", "capls-table3"]
    (study,) = find_studies(experiments, Plan(), only=[table])
    assert study.printed
    for method, row in study.printed.items():
        *cases, mean = (figure for figure, _ in row.values())
        assert np.mean(cases) == pytest.approx(mean, abs=0.06), method


def test_angle_order_is_one_only_for_means_in_order():
    def order(places):
        means = [[place, -2 * place] for place in places]
        return angle_order({"posteriors": {"domains": ["0", "15", "45", "30"], "means": means}})

    assert order([0, 1, 7, 2]) == order([9, 8, 0, 3]) == 1
    assert order([0, 1, 2, 7]) == pytest.approx(0.8)


def test_a_missing_set_says_how_to_get_it(tmp_path):
    with pytest.raises(MissingDataError, match="zsda fetch office-home"):
        load_source("office-home", tmp_path)
    with pytest.raises(MissingDataError, match="--name office31-resnet50"):
        load_source("office31-joined")


def test_real_figures_give_way_only_to_real_figures():
    real = Table("capls-table3/office-home", "", "accuracy", "", [Cell("x", "A", mean=1.0)])
    newer = replace(real, cells=[Cell("x", "A", mean=2.0)])
    printed_only = replace(real, cells=[Cell("x", "A", paper=3.0)])
    assert merged([real], [newer]) == [newer]
    assert merged([real], [replace(newer, quick=True)]) == [real]
    assert merged([real], [printed_only]) == [real]
    first = replace(real, id="latent-table1/mnist-r")
    assert merged([printed_only], [first, real]) == [first, real]
