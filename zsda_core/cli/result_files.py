"""What ``zsda reproduce`` gives back: its files, its figures and its printed tables."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from plotly.offline import get_plotlyjs

from zsda_core.cli.terminal import show, show_table
from zsda_core.experiments.exports import to_csv
from zsda_core.figures import result_charts as figures
from zsda_core.files import write_text
from zsda_core.reproduce import catalogue, table_text
from zsda_core.reproduce.result_tables import MEAN, Table, read_results, write_results

_PLOTLY = "plotly.min.js"


def paths(out: Path) -> list[Path]:
    """The files in ``out`` that a run may replace."""
    tables = [out / f"results.{ending}" for ending in ("json", "md", "csv")]
    return [*tables, out / "figures" / _PLOTLY, *out.glob("figures/*.html")]


def stored(out: Path) -> list[Table]:
    if out.exists() and not out.is_dir():
        raise ValueError(f"--out must name a folder, and {out} is a file.")
    return read_results(out / "results.json") if (out / "results.json").exists() else []


def write(tables: list[Table], out: Path) -> None:
    write_results(tables, out / "results.json")
    write_text(out / "results.md", table_text.markdown(tables, catalogue.TITLES))
    write_text(out / "results.csv", to_csv(table_text.flat_frame(tables)))


def draw(table: Table, folder: Path) -> None:
    """Pages that open without a network: they share one copy of Plotly's script."""
    drawn = {"": figures.overview(table)}
    if table.chart == "points" and MEAN in table.cases:
        drawn["-mean"] = figures.by_method(table)
    write_text(folder / _PLOTLY, get_plotlyjs())
    for suffix, figure in drawn.items():
        name = f"{table.id.replace('/', '-')}{suffix}.html"
        write_text(folder / name, figure.to_html(include_plotlyjs="directory"))


def show_result(table: Table) -> None:
    show("")
    show(f"{catalogue.TITLES[table.experiment]}: {table.title}")
    show(f"{table_text.caption(table)} The best have a star.")
    grid = table_text.text_grid(table, table.methods, strong="*{}".format)
    show_table([table.case_label, *table.methods], _lines(grid))
    show("")
    means = {method: table.cell(MEAN, method).paper for method in table.quoted}
    if quoted := ", ".join(f"{method} {mean}" for method, mean in means.items() if mean):
        show(f"Means quoted from the paper, not run here: {quoted}.")
    for remark in (*table.findings, *table.notes):
        show(remark)


def _lines(grid: pd.DataFrame) -> Iterator[list[str]]:
    """The paper's figures go on a line of their own, which keeps a table within 80 columns."""
    for case, row in grid.iterrows():
        ours, _, papers = zip(*(text.partition(" (") for text in row), strict=True)
        yield [str(case), *ours]
        if any(papers):
            yield ["  paper", *(text.removesuffix(")") for text in papers)]
