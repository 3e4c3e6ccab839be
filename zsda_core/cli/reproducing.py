"""The work behind ``zsda reproduce``: from its options to finished fits."""

import shlex
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from zsda_core.cli import own_methods, result_outputs
from zsda_core.cli.overwriting import guard_outputs
from zsda_core.cli.reading import read
from zsda_core.cli.terminal import tell
from zsda_core.reproduce import catalogue
from zsda_core.reproduce.benchmark_data import load_source
from zsda_core.reproduce.own_data import PROTOCOLS, own_study
from zsda_core.reproduce.result_tables import Table
from zsda_core.reproduce.runner import Reproduction
from zsda_core.reproduce.study import Plan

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
    method_files: list[Path]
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
            "methods": [path.name for path in self.method_files],
            "trials": self.plan.trials or [],
            "grid": [] if self.plan.grid == "paper" else self.plan.grid,
        } | {name.replace("_values", "_value"): given for name, given in self.reading.items()}
        words = ["zsda", "reproduce", *self.names]
        if self.plan.quick:
            words.append("--quick")
        for name, given in options.items():
            for value in given if isinstance(given, list) else [given]:
                words += [f"--{name.replace('_', '-')}", str(value)]
        from_folder = self.folder and not self.own_data
        return shlex.join(words) + (' --data "$ZSDA_DATA"' if from_folder else "")


def carry_out(request: Request, out: Path, jobs: int, scheduler: str | None) -> None:
    result_outputs.stored(out)  # an unreadable file must stop the run before its hours, not after
    with guard_outputs(*result_outputs.paths(out)):
        own_methods.load(request.method_files)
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
        kept = catalogue.merged(result_outputs.stored(out), tables)
        result_outputs.write(kept, out)
    for table in tables:
        if table.measured:
            result_outputs.show_result(table)
        if table.measured and table in kept:
            result_outputs.draw(table, out / "figures")
    tell(f"results.json, results.md, results.csv and figures/ are in {out}.")


def _stamped(table: Table, request: Request) -> Table:
    if not table.measured:
        return table
    notes = [_QUICK_NOTE, *table.notes] if request.plan.quick else table.notes
    return replace(table, command=request.command(), notes=notes, quick=request.plan.quick)
