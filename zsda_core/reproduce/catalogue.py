"""Every experiment, by the name that ``zsda reproduce`` knows it by."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from zsda_core.reproduce import capls_paper, extensions, failure_signs, latent_paper, real_tables
from zsda_core.reproduce.published_scores import with_published
from zsda_core.reproduce.result_tables import Table
from zsda_core.reproduce.study import Plan, Study


@dataclass(frozen=True)
class Experiment:
    title: str
    studies: Callable[[Plan], list[Study]]


EXPERIMENTS = {
    "latent-table1": Experiment("Latent domain vectors, Table 1", latent_paper.table1),
    "latent-figure3": Experiment(
        "Latent domain vectors, Figure 3: the posteriors", latent_paper.figure3
    ),
    "latent-figure4": Experiment(
        "Latent domain vectors, Figure 4: the size of z", latent_paper.figure4
    ),
    "latent-figure5": Experiment(
        "Latent domain vectors, Figure 5: the share of source schools", latent_paper.figure5
    ),
    "capls-table1": Experiment("CAPLS, Table I", capls_paper.table1),
    "capls-table2": Experiment("CAPLS, Table II", capls_paper.table2),
    "capls-table3": Experiment("CAPLS, Table III", capls_paper.table3),
    "capls-table4": Experiment("CAPLS, Table IV: the zero-shot condition", capls_paper.table4),
    "capls-figure2": Experiment("CAPLS, Figure 2: d and T", capls_paper.figure2),
    "latent-film": Experiment("Past the papers: z modulates the features", extensions.film),
    "latent-conv": Experiment("Past the papers: a convolutional h", extensions.convolutions),
    "latent-mixed": Experiment("Past the papers: the mixed model on digits", extensions.mixed),
    "capls-sp": Experiment(
        "Past the papers: structured-prediction pseudo-labels", extensions.structured_prediction
    ),
    "warning": Experiment("Past the papers: signs of failure", failure_signs.studies),
    "real-tables": Experiment("Ten real tables: all methods, and advice", real_tables.studies),
}

TITLES = {name: experiment.title for name, experiment in EXPERIMENTS.items()} | {
    "leave-one-out": "Each domain left out in turn",
    "all-pairs": "All source → target pairs",
}


def find_studies(names: Sequence[str], plan: Plan, only: Sequence[str] = ()) -> list[Study]:
    """The studies of the named experiments; with ``only``, those whose id holds one of these."""
    for name in names:
        if name not in (*EXPERIMENTS, "all"):
            raise ValueError(f"Unknown experiment {name!r}. Choose from: all, {', '.join(TITLES)}.")
    wanted = EXPERIMENTS if "all" in names else dict.fromkeys(names)
    studies = [study for name in wanted for study in EXPERIMENTS[name].studies(plan)]
    for text in only:
        if not any(text in study.id for study in studies):
            ids = ", ".join(study.id for study in studies)
            raise ValueError(f"No table has {text!r} in its name. The tables are: {ids}.")
    chosen = (study for study in studies if not only or any(text in study.id for text in only))
    return [with_published(study) for study in chosen]


def merged(stored: Sequence[Table], fresh: Sequence[Table]) -> list[Table]:
    """Fresh tables in place of their stored namesakes, in the catalogue's order.

    A real run is never replaced by a quick one, nor either by a table with no figures of ours.
    """
    tables = {table.id: table for table in stored}
    for table in fresh:
        if _worth(table) >= _worth(tables.get(table.id, table)):
            tables[table.id] = table
    rank = {study.id: number for number, study in enumerate(find_studies(["all"], Plan()))}
    kept = (table for table in tables.values() if table.cells)
    return sorted(kept, key=lambda table: (rank.get(table.id, len(rank)), table.id))


def _worth(table: Table) -> tuple[bool, bool]:
    return table.measured, not table.quick
