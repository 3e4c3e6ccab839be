"""Tables of results as parts: the stored ones, and those of a visitor's own comparison."""

from collections.abc import Iterator

from zsda_core.experiments.split import Split
from zsda_core.figures import parts, result_charts
from zsda_core.figures.parts import Chart, Columns, Finding, Part, Text
from zsda_core.reproduce import table_text
from zsda_core.reproduce.comparison import HELD_OUT, Comparison, iter_comparison
from zsda_core.reproduce.result_tables import MEAN, Table
from zsda_core.views.cache import outcomes_on
from zsda_core.views.phrases import listed, plain
from zsda_core.views.running import directs_workers


@directs_workers
def comparing(
    split: Split, methods: list[str], trials: int, max_epochs: int | None
) -> Iterator[Comparison]:
    yield from iter_comparison(split, methods, trials, max_epochs, outcomes_on(split.data))


def stored(table: Table) -> list[Part]:
    remarks = table_text.remarks(table, plain)
    overview = result_charts.overview(table).to_json()
    charts: Part = Chart(overview, "stored", "Results by case", 330, table.id)
    if table.chart == "points" and MEAN in table.cases:
        means = result_charts.by_method(table).to_json()
        beside = Chart(means, "means", "Each method's mean", 330, table.id)
        charts = Columns([[charts], [beside]], (3, 2))
    return [
        *map(Finding, remarks[:1]),
        Text(plain(table_text.caption(table)), small=True),
        charts,
        Text("\n".join(f"- {line}" for line in remarks[1:])),
    ]


def protocol(split: Split) -> Text:
    """How a comparison on this split is run."""
    scored = [name for name in split.targets if name in split.data.labelled_domains]
    return Text(
        f"Each method learns from {listed(split.sources)} with its default settings, and is scored "
        f"on {listed(scored)}. Some methods also see the held-out rows, without their labels.",
        small=True,
    )


def compared(table: Table) -> list[Part]:
    if table.cases == [HELD_OUT]:
        figure = result_charts.by_method(table, HELD_OUT)
    else:
        figure = result_charts.by_case(table)
    return [
        Text(f"**{table.title}.** {plain(' '.join(table.findings))}"),
        Text(plain(" ".join([table_text.caption(table), *table.notes])), small=True),
        Chart(figure.to_json(), file_name(table), "Each method's score", 280),
    ]


def numbers(table: Table) -> list[Part]:
    keys = []
    if any(cell.paper is not None for cell in table.cells):
        keys.append("Ours (the paper's).")
    if any(cell.best for cell in table.cells):
        keys.append("A star marks the best, and any not significantly worse.")
    grid = table_text.text_grid(table, [*table.methods, *table.quoted], "{} ★".format)
    settings = [Text(plain(line), small=True) for line in table_text.settings_text(table)]
    return [Text(" ".join(keys), small=True), parts.Table(grid), *settings]


def file_name(table: Table) -> str:
    return table.id.replace("/", "-")
