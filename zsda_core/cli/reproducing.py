"""The work behind ``zsda reproduce``: its progress, its files and its printed tables."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from zsda_core.cli.reading import read
from zsda_core.cli.terminal import show, show_table, tell
from zsda_core.experiments.exports import to_csv
from zsda_core.experiments.reproduce import catalogue, report
from zsda_core.experiments.reproduce.own_data import PROTOCOLS, own_study
from zsda_core.experiments.reproduce.results import MEAN, Table, read_results, write_results
from zsda_core.experiments.reproduce.runner import Reproduction
from zsda_core.experiments.reproduce.sources import load_source
from zsda_core.experiments.reproduce.study import Plan
from zsda_core.figures import results as figures
from zsda_core.files import atomic_path

_QUICK_NOTE = (
    "A quick run, with few cases and short training: these figures show only that it runs."
)


@dataclass(frozen=True)
class Request:
    """All the options that bear on the figures."""

    names: list[str]
    plan: Plan
    only: list[str]
    folder: Path | None
    own_data: list[str]
    methods: list[str]
    reading: dict[str, Any]

    def work(self, store: Path) -> Reproduction:
        protocols = [name for name in self.names if name in PROTOCOLS]
        if not (protocols or self.own_data or self.methods or self.reading):
            return self._of_the_papers(store)
        if not self.own_data or len(protocols) < len(self.names) or self.only:
            raise ValueError(
                f"Your own data take {' or '.join(PROTOCOLS)} with --on, and no other experiment "
                "or --only; --method and the options for reading files apply to them alone. For "
                "example: zsda reproduce leave-one-out --on data.csv"
            )
        data = read(self.own_data, self.reading)
        studies = [own_study(name, data, self.methods, self.plan) for name in protocols]
        return Reproduction(studies, lambda name: data, store)

    def _of_the_papers(self, store: Path) -> Reproduction:
        if self.folder and not self.folder.is_dir():
            raise ValueError(f"--data must name a folder, and {self.folder} is none.")
        studies = catalogue.find_studies(self.names, self.plan, self.only)
        work = Reproduction(studies, partial(load_source, folder=self.folder), store)
        if not work.trials:
            raise ValueError(" ".join(work.missing.values()))
        return work

    def command(self) -> str:
        """The command for these figures, with no path of this machine."""
        options = {
            "only": self.only,
            "on": [Path(path).name for path in self.own_data],
            "method": self.methods,
            "trials": self.plan.trials or [],
            "grid": [] if self.plan.grid == "paper" else self.plan.grid,
        } | {name.replace("_values", "_value"): given for name, given in self.reading.items()}
        words = ["zsda", "reproduce", *self.names, *["--quick"] * self.plan.quick]
        for name, given in options.items():
            for value in given if isinstance(given, list) else [given]:
                words += [f"--{name.replace('_', '-')}", str(value)]
        from_folder = self.folder and not self.own_data
        return shlex.join(words) + (' --data "$ZSDA_DATA"' if from_folder else "")


def carry_out(request: Request, out: Path, jobs: int, scheduler: str | None) -> None:
    _stored(out)  # an unreadable file must stop the run before its hours, not after
    work = request.work(out / "trials")
    for message in work.missing.values():
        tell(f"Left out. {message}")
    tell(f"{len(work.trials)} fits, of which {len(work.pending())} have yet to run.")
    try:
        for update in work.run(jobs, scheduler):
            left = timedelta(seconds=round(update.seconds_left))
            tell(f"{update.done}/{update.total} done, about {left} left: {update.trial}")
    finally:
        tables = [_stamped(table, request) for table in work.tables()]
        kept = catalogue.merged(_stored(out), tables)
        _write(kept, out)
    for table in tables:
        if table.measured:
            _print(table)
        if table.measured and table in kept:
            _draw(table, out / "figures")
    tell(f"results.json, results.md, results.csv and figures/ are in {out}.")


def _stamped(table: Table, request: Request) -> Table:
    if not table.measured:
        return table
    notes = [_QUICK_NOTE, *table.notes] if request.plan.quick else table.notes
    return replace(table, command=request.command(), notes=notes, quick=request.plan.quick)


def _stored(out: Path) -> list[Table]:
    if out.exists() and not out.is_dir():
        raise ValueError(f"--out must name a folder, and {out} is a file.")
    return read_results(out / "results.json") if (out / "results.json").exists() else []


def _write(tables: list[Table], out: Path) -> None:
    write_results(tables, out / "results.json")
    texts = {
        "results.md": report.markdown(tables, catalogue.TITLES),
        "results.csv": to_csv(report.flat_frame(tables)),
    }
    for name, text in texts.items():
        with atomic_path(out / name) as scratch:
            scratch.write_text(text, encoding="utf-8", newline="")


def _draw(table: Table, folder: Path) -> None:
    """Pages that open without a network: they share one copy of Plotly's script."""
    drawn = {"": figures.overview(table)}
    if table.chart == "points" and MEAN in table.cases:
        drawn["-mean"] = figures.by_method(table)
    folder.mkdir(exist_ok=True)
    for suffix, figure in drawn.items():
        name = f"{table.id.replace('/', '-')}{suffix}.html"
        figure.write_html(folder / name, include_plotlyjs="directory")


def _print(table: Table) -> None:
    show("")
    show(f"{catalogue.TITLES[table.experiment]}: {table.title}")
    show(f"{report.caption(table)} The best have a star.")
    grid = report.text_grid(table, table.methods, strong="*{}".format)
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
