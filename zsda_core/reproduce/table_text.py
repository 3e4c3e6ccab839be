"""Tables as people read them: a grid of text, a Markdown page, and a flat frame for CSV."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

import pandas as pd

from zsda_core.reproduce.result_tables import Cell, Table
from zsda_core.visible import visible

_INTRODUCTION = """\
# Results

These tables say how well each method predicts a domain that it was not trained on.
`zsda reproduce` wrote them, and docs/reproduce.md in zsda gives the protocols. Within a run,
held-out labels serve for scoring only: epochs and settings are chosen on the sources. Where a
method's fixed design was itself chosen by held-out scores, a note under its table says so.

- A cell gives our figure, and then the paper's in brackets. A dash means not run.
- A *trial* is one run with its own seed. *Baseline* is the same network with no adaptation.
- **Bold** marks a row's best method, and any that a paired t-test over the trials cannot tell from
  it at p = 0.05. With few trials that test is weak.
- A bold line under a table gives the gap between two methods' means, and that test's p-value.
"""


def text_grid(table: Table, methods: Sequence[str], strong: Callable[[str], str]) -> pd.DataFrame:
    """Cases down and ``methods`` across, each cell as text. ``strong`` marks the best ones."""
    cells = {(cell.case, cell.method): _cell_text(table, cell, strong) for cell in table.cells}
    rows = [[cells.get((case, method), "–") for method in methods] for case in table.cases]
    return pd.DataFrame(rows, index=pd.Index(table.cases, name=table.case_label), columns=methods)


def caption(table: Table) -> str:
    """The unit, the number of trials, and what follows the ± sign."""
    unit = table.heading
    if not table.measured:
        return f"{unit}. Not run here: these are the paper's figures."
    trials = f"{len(table.seeds)} trials" if len(table.seeds) > 1 else "one trial"
    return f"{unit}; {trials}" + (f"; ± {table.spread}." if table.spread else ".")


def remarks(table: Table, plain: Callable[[str], str]) -> list[str]:
    """The findings in bold, then the notes, as Markdown. ``plain`` escapes a text."""
    return [*(f"**{plain(text)}**" for text in table.findings), *map(plain, table.notes)]


def settings_text(table: Table) -> list[str]:
    """A line for the settings that all methods share, and one for each method's own."""
    texts = {
        method: [
            f"{name} = {values[0]}"
            if len(values) == 1
            else f"{name} ∈ {{{', '.join(map(str, values))}}}"
            for name, values in params.items()
        ]
        for method, params in table.settings.items()
    }
    first = next(iter(texts.values()), [])
    shared = [text for text in first if all(text in listed for listed in texts.values())]
    own = {method: [t for t in listed if t not in shared] for method, listed in texts.items()}
    return [f"{who}: {', '.join(what)}" for who, what in ({"All": shared} | own).items() if what]


def flat_frame(tables: Sequence[Table]) -> pd.DataFrame:
    """A row per cell."""
    return pd.DataFrame(
        {
            "table": table.id,
            "metric": table.metric,
            "case": cell.case,
            "method": cell.method,
            "mean": cell.mean,
            "spread": cell.spread,
            "trials": len(cell.values),
            "p_value": cell.p_value,
            "best": cell.best,
            "paper": cell.paper,
            "paper_spread": cell.paper_spread,
            "quoted_only": cell.method in table.quoted,
        }
        for table in tables
        for cell in table.cells
    )


def markdown(tables: Sequence[Table], titles: dict[str, str]) -> str:
    """The whole page. ``titles`` heads each experiment's section."""
    blocks = [_INTRODUCTION.rstrip(), _versions(tables)]
    for experiment, its_tables in groupby(tables, key=lambda table: table.experiment):
        blocks.append(f"## {titles[experiment]}")
        for table in its_tables:
            blocks += _table_blocks(table)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _cell_text(table: Table, cell: Cell, strong: Callable[[str], str]) -> str:
    digits = 1 if table.heading.endswith("(%)") else 2
    ours = _figure(cell.mean, cell.spread, digits)
    paper = _figure(cell.paper, cell.paper_spread, digits)
    if cell.method in table.quoted:
        return paper
    ours = strong(ours) if cell.best else ours
    return ours if cell.paper is None else f"{ours} ({paper})"


def _figure(mean: float | None, spread: float | None, digits: int) -> str:
    if mean is None:
        return "–"
    return f"{mean:.{digits}f}" + ("" if spread is None else f" ± {spread:.{digits}f}")


def _versions(tables: Sequence[Table]) -> str:
    used: dict[str, set[str]] = {}
    for table in tables:
        for name, versions in table.versions.items():
            used.setdefault(name, set()).update(versions)
    listed = ", ".join(f"{name} {' and '.join(sorted(used[name]))}" for name in used)
    return f"Run with {listed}." if used else ""


def _table_blocks(table: Table) -> list[str]:
    blocks = [f"### {_plain(table.title)}", caption(table), _pipe_table(table, table.methods)]
    if table.quoted:
        blocks += ["Quoted from the paper, not run here:", _pipe_table(table, table.quoted)]
    lines = remarks(table, _plain)
    if sizes := [f"{_plain(name)} ({_size(facts)})" for name, facts in table.data.items()]:
        lines.append(f"Data: {'; '.join(sizes)}.")
    if settings := settings_text(table):
        lines.append(f"Settings. {'. '.join(settings)}.")
    if table.command:
        lines.append(f"`{' '.join(table.command.replace('`', '').split())}`")
    return [*blocks, "\n".join(f"- {line}" for line in lines)]


def _size(facts: dict[str, int | str]) -> str:
    return f"{facts['rows']:,} × {facts['features']:,}, {facts['domains']} domains"


def _pipe_table(table: Table, methods: Sequence[str]) -> str:
    grid = text_grid(table, methods, strong="**{}**".format)
    lines = [
        [table.case_label, *methods],
        ["---", *["---:"] * len(methods)],
        *([_plain(str(case)), *row] for case, row in grid.iterrows()),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(text: str) -> str:
    """Text that Markdown shows as it is, on one line: names come from the user's data."""
    return re.sub(r"([\\`*_\[\]|&$~]|<(?! ))", r"\\\1", visible(" ".join(text.split())))
