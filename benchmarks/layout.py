"""A later step of the neighbour layout, beside a fresh t-SNE of the same rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from openTSNE import TSNE

from benchmarks.measure import DATA, Row, best_time, compared
from zsda_core import load_dataset
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.figures.clouds import drawn_rows
from zsda_core.inspection.capls_recording import record
from zsda_core.inspection.slpp_effect import cloud_in
from zsda_core.inspection.tsne import tsne_layout
from zsda_core.reproduce.benchmark_data import load_source

STEP = 10


def rows_of(name: str, split: Split, n_components: int) -> Iterator[Row]:
    drawn = drawn_rows(split, split.target_rows)
    trial = Trial.of("capls", split, params={"n_components": n_components})
    *_, run = record(trial, drawn, tsne_layout)
    cloud = cloud_in(run.model.steps_[STEP], split.data.X[drawn.rows])
    ours = best_time(partial(tsne_layout, cloud, run.layouts[STEP - 1]))
    fresh = best_time(partial(TSNE(neighbors="exact", random_state=0).fit, np.vstack(cloud)))
    yield compared(
        f"Laying out step {STEP}, {name}", ours, "openTSNE's defaults", fresh, usual=0.08
    )
    first, last = (run.layouts[step].nearest_kept(drawn) for step in (0, -1))
    yield Row(
        f"Target rows drawn nearest their own nearest class mean, {name}",
        f"{first:.1%} at step 0, {last:.1%} at the end",
        "",
        "",
        "75% and 95%",
        first >= 0.75 and last >= 0.95,
    )


def rows() -> Iterator[Row]:
    yield from rows_of("digit-edges", Split.of(load_dataset("digit-edges"), "mnist"), 16)
    office = Split.of(load_source("office31-resnet50", DATA), "webcam", "amazon")
    yield from rows_of("Office-31 amazon→webcam", office, 128)
