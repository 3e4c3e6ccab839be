import numpy as np
import pytest

from tests.experiments.advice.tables import levels, quick, said
from zsda_core.experiments.advice.folds import folds_for
from zsda_core.experiments.advice.periods import times_of
from zsda_core.experiments.split import Split

YEARS = [str(year) for year in range(1950, 2010, 5)]


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("", "1999|2000|2001"),
        ("cohort", "1999.0|2000.0|2001.0"),
        ("school_year", "1999|2000|2001"),
        ("", "FY19|FY20|FY21"),
        ("", "1980s|1990s|2000s"),
        ("", "sales_2018|sales_2019|sales_2020"),
        ("", "2018/19|2019/20|2020/21"),
        ("", "1990-1994|1995-1999|2000-2004"),
        ("", "2019Q3|2019Q4|2020Q1"),
        ("", "Q3 2019|Q4 2019|Q1 2020"),
        ("", "H2 2019|H1 2020|H2 2020"),
        ("", "2020-W09|2020-W10|2020-W11"),
        ("", "Summer 2019|Fall 2019|Winter 2020"),
        ("", "2019-11|2019-12|2020-01"),
        ("month", "201911|201912|202001"),
        ("", "Nov 2019|December 2019|jan 2020"),
        ("", "Nov-19|Dec-19|Jan-20"),
        ("", "November|December|January"),
        ("", "11/2019|12/2019|1/2020"),
        ("", "2019-12-30|2019-12-31|2020-01-01"),
        ("", "2019-12-30T00:00:00|2019-12-31T00:00:00|2020-01-01T00:00:00"),
        ("", "30.12.2019|31.12.2019|01.01.2020"),
        ("", "01/11/2019|01/12/2019|01/01/2020"),
        ("", "11/1/19|12/1/19|1/1/20"),
        ("", "1st Nov 2019|1st Dec 2019|1st Jan 2020"),
        ("", "week 9|week 10|week 11"),
        ("Wave", "9|10|11"),
        ("studyMonth", "-1|0|1"),
    ],
)
def test_times_as_people_write_them_are_in_order_and_evenly_spaced(column, names):
    gaps = np.diff(times_of(names.split("|"), column))
    assert gaps[0] > 0 and gaps[1] == pytest.approx(gaps[0], rel=0.05)


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("", "1|2|3"),
        ("domain", "101|102|103"),
        ("site", "2001|2002|2003"),
        ("HospitalID", "2001|2002|2003"),
        ("", "site 2001|site 2002"),
        ("", "H2001|H2002"),
        ("", "19102|19103|19104"),
        ("", "F01|F02"),
        ("", "5L|5R|10L"),
        ("", "1-1|1-2|2-1"),
        ("", "0|30|60"),
        ("", "May|June|Peter"),
        ("", "Springfield|Winterthur"),
        ("year", "2019|2020|unknown"),
    ],
)
def test_numbered_sites_are_not_time(column, names):
    assert times_of(names.split("|"), column) is None


def held_out(names, targets, sources=None, ordered=None):
    folds = folds_for(Split.of(levels([0] * len(names), names, 4), targets, sources), ordered)
    return folds.kind, [(fold.sources[-1], *fold.targets) for fold in folds.splits]


def test_folds_look_as_far_ahead_as_the_target_lies():
    shuffled = list(np.random.default_rng(0).permutation(YEARS))
    kind, folds = held_out(shuffled, "2005", YEARS[:9])
    assert kind == "forward"
    assert folds == [("1960", "1975"), ("1965", "1980"), ("1970", "1985"), ("1975", "1990")]
    assert held_out(YEARS, None)[1][-1] == ("2000", "2005")
    assert held_out(YEARS, YEARS[-2:])[1][-1] == ("1985", "1990", "1995")


def test_a_target_before_or_among_the_sources():
    assert held_out(YEARS, "1950") == (
        "backward",
        [(*YEARS[i + 1 : i - 1 : -1],) for i in (4, 3, 2, 1)],
    )
    assert held_out(YEARS, "1970")[0] == "between"
    data = levels([0] * 12, YEARS, 10)
    assert "from later periods only, and predicts 1 period back" in said(quick(data, "1950"))
    assert "the target lies among the sources" in said(quick(data, "1970"))


def test_ordered_overrides_the_names():
    assert held_out(YEARS, "2005", ordered=False)[0] == "domains"
    batches = ["b10", "b9", "b8", "b11"]
    assert held_out(batches, "b11")[0] == "domains"
    assert held_out(batches, "b11", ordered=True) == ("forward", [("b8", "b9"), ("b9", "b10")])
    assert held_out(["early", "mid", "late"], None, ordered=True)[1][-1] == ("mid", "late")


def test_under_drift_only_forward_folds_give_a_range_that_holds():
    data = levels(0.5 * np.arange(12), YEARS, n_rows=200)
    forward, mixed = (quick(data, "2005", ordered=ordered) for ordered in (None, False))
    assert "Validated forward in time" in said(forward) and "1 period ahead" in said(forward)
    assert "forward" not in said(mixed) and "in no order of time" in said(mixed)
    error = forward.evaluation.score
    assert forward.expected.low < error < forward.expected.high
    assert abs(forward.score - error) < abs(mixed.score - error) / 2


def test_it_says_when_the_target_lies_further_than_can_be_tested():
    data = levels([0] * 5, ["2001", "2002", "2003", "2004", "2010"])
    assert "lies 6 periods beyond the sources" in said(quick(data, "2010"))
    assert "periods beyond" not in said(quick(data, "2004", sources=["2001", "2002", "2003"]))


def test_two_periods_give_no_range():
    advice = quick(levels([0] * 3, YEARS[:3]), YEARS[2])
    assert advice.expected is None and "there is no range" in advice.warnings[0]
    assert advice.chosen and advice.evaluation.score < 0.7
