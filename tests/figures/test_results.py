from zsda_core.figures import result_charts
from zsda_core.reproduce.result_tables import Cell, Table

TABLE = Table(
    "made-up/table",
    "Made up",
    "accuracy",
    "Task",
    [
        Cell("<b>x</b>", "A", 70.0, 1.0, paper=75.0, paper_spread=2.0),
        Cell("y", "A", paper=60.0),
        Cell("y", "Q", paper=65.0),
    ],
    quoted=["Q"],
)


def test_ours_and_the_papers_stand_side_by_side_with_their_own_error_bars():
    figure = result_charts.by_case(TABLE)
    ours, papers = figure.data[:2]
    assert (ours.y, ours.error_y.array) == ((70, None), (1, None))
    assert (papers.y, papers.error_y.array) == ((75, 60), (2, None))
    assert ours.x[0] < papers.x[0] < 0.5
    assert ours.marker.symbol != papers.marker.symbol


def test_names_stay_text():
    assert "<b>" not in str(result_charts.by_case(TABLE).to_dict())


def test_a_quoted_method_is_marked_and_has_no_figure_of_ours():
    figure = result_charts.by_method(TABLE, "y")
    assert figure.layout.yaxis.ticktext == ("A", "Q (quoted)")
    assert [(trace.x, trace.marker.symbol) for trace in figure.data[:2]] == [
        ((60,), "diamond-open"),
        ((65,), "diamond-open"),
    ]


def test_a_contour_lies_one_deviation_from_its_mean():
    fit = {
        "case": "0°",
        "domains": ["15", "0"],
        "means": [[0, 0], [5, 1]],
        "stds": [[1, 1], [2, 3]],
    }
    table = Table(
        "a/b",
        "",
        "correlation",
        "",
        [],
        chart="posteriors",
        posteriors=[fit | {"case": "15°"}, fit],
    )
    *_, source, contour, mean = result_charts.overview(table).data
    assert (contour.x.max(), contour.y.min(), contour.xaxis) == (7, -2, "x2")
    assert (mean.x, mean.y, mean.text) == ((5,), (1,), "0°")
    assert mean.marker.color != source.marker.color


def test_more_methods_than_colours_are_named_down_the_side():
    names = [f"method {number}" for number in range(9)]
    cells = [Cell(case, name, 50.0 + i) for case in "ab" for i, name in enumerate(names)]
    figure = result_charts.overview(Table("made-up/many", "Many", "accuracy", "Task", cells))
    assert list(figure.layout.yaxis.ticktext) == names
    second = [(trace.x[0], trace.y[0]) for trace in figure.data if trace.xaxis == "x2"]
    assert second == [(50 + i, i) for i in range(9)]
