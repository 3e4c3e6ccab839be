"""Results go to standard output; notes and progress go to standard error."""

import json
import math
import signal
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

from zsda_core.readers import options
from zsda_core.visible import visible

AsJson = Annotated[bool, typer.Option("--json", help="Write one JSON object to standard output.")]


def _console(stderr: bool) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def tell(message: str) -> None:
    _console(stderr=True).print(visible(message), soft_wrap=True)


def show(line: str) -> None:
    _console(stderr=False).print(visible(line), soft_wrap=True)


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table too wide for the screen is turned on its side, if that makes it narrower."""
    console = _console(stderr=False)
    lines: Sequence[Sequence[str]] = [[visible(cell) for cell in row] for row in (header, *rows)]
    if _least_width(lines) > console.width:
        lines = min(lines, list(zip(*lines, strict=True)), key=_least_width)
    table = Table(box=None, pad_edge=False)
    for position, name in enumerate(lines[0]):
        table.add_column(name, justify="right" if position else "left", overflow="fold")
    for line in lines[1:]:
        table.add_row(*line)
    show("")
    console.print(table)


def _least_width(lines: Sequence[Sequence[str]]) -> int:
    """With no word or number broken, and two spaces after each column."""
    columns = (" ".join(column).split() for column in zip(*lines, strict=True))
    return sum(max(map(len, words), default=0) + 2 for words in columns)


def show_csv(text: str) -> None:
    """For standard output, which may reach a terminal through any number of pipes."""
    safe = "\r\n".join(visible(line, keep="\t\n") for line in text.split("\r\n"))
    if safe != text:
        tell("Note: Control characters are spelt out here. A file (--predictions) keeps them.")
    typer.echo(safe.encode(), nl=False)


def show_json(content: dict[str, Any]) -> None:
    typer.echo(json.dumps(_without_nan(content), indent=2, allow_nan=False))


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


@contextmanager
def ending_at_ctrl_c() -> Iterator[None]:
    """Around work that writes nothing: Ctrl-C ends the process at once, even inside LAPACK."""
    with ExitStack() as undo:
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            undo.callback(
                signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_DFL)
            )
        yield


@contextmanager
def progress_bar() -> Iterator[options.Progress]:
    """One passing bar on a terminal; in a log, a line for each tenth of slow work."""
    console = _console(stderr=True)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = bar.add_task("", total=None, visible=False)
    logged = ("", 0)

    def report(work: str, done: int, total: int) -> None:
        nonlocal logged
        bar.update(
            task, description=visible(work), completed=done, total=total or None, visible=True
        )
        tenth = (work, 10 * done // max(total, done, 1))
        if bar.disable and tenth != logged and (bar.tasks[0].elapsed or 0) > 2:
            logged = tenth
            tell(f"{work}: {done:,} of {total:,}" if total else work)

    with bar:
        console.show_cursor()  # Ctrl-C may leave no chance to show it again
        yield report
