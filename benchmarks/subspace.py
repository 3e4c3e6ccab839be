"""CAPLS beside its dense solver and SKADA's methods, and its growth with the rows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from benchmarks.measure import DATA, Row, best_time, peak_memory
from zsda_core import CAPLS, load_dataset
from zsda_core.datasets.downloads import read_download

Task = tuple[np.ndarray, np.ndarray, np.ndarray]
N_STEPS = 21


def flops(model: CAPLS, n_rows: int) -> float:
    """The large products of a fit, at one round of the iterative solver a step: a lower bound."""
    d, n_features = model.components_.shape
    n_classes, n_source = len(model.classes_), n_rows - len(model.steps_[0].selected)
    scattered = n_source + sum(int(step.selected.sum()) for step in model.steps_)
    columns = 5 * (d - n_classes + 24) + 6.5 * n_classes
    a_step = n_features**3 / 3 + 2 * n_features**2 * columns + 2 * n_rows * n_features * d
    return scattered * n_features**2 + N_STEPS * a_step


def dense_time(task: Task, n_timed: int) -> float:
    """Seconds for all steps of the dense float64 solver, scaled from the first ``n_timed``."""
    steps = islice(CAPLS(solver="dense").iter_fit(*task), n_timed)
    return best_time(lambda: list(steps), repeats=1) * N_STEPS / n_timed


def skada_times(task: Task) -> tuple[float, float]:
    from skada import CORALAdapter, SubspaceAlignmentAdapter, make_da_pipeline
    from sklearn.linear_model import LogisticRegression

    X, y, domain = task
    labels = np.where(domain < 0, -1, np.unique(y, return_inverse=True)[1])

    def seconds(adapter: object) -> float:
        model = make_da_pipeline(adapter, LogisticRegression(max_iter=1000))
        return best_time(
            lambda: model.fit(X, labels, sample_domain=np.where(domain < 0, -2, 1)).predict(
                X[domain < 0]
            ),
            2,
        )

    return seconds(CORALAdapter()), seconds(SubspaceAlignmentAdapter(n_components=128))


def beside(work: str, ours: float, name: str, theirs: float, target: str, least: float) -> Row:
    ratio = theirs / ours
    return Row(
        work,
        f"{ours:.2f} s",
        f"{name}, {theirs:.1f} s",
        f"{ratio:.1f} × as fast",
        target,
        ratio >= least,
    )


def office31_rows() -> Iterator[Row]:
    task = load_dataset(DATA / "office-features" / "office31-resnet50.npz").pack("webcam", "amazon")
    work, model = "CAPLS, Office-31 ResNet-50 amazon→webcam", CAPLS()
    peak = peak_memory(lambda: model.fit(*task))
    ours = best_time(lambda: model.fit(*task), repeats=2)
    row = beside(work, ours, "dense float64", dense_time(task, N_STEPS), "3 × (aim: 10 ×)", 3)
    yield replace(row, peak_bytes=peak, flops=flops(model, len(task[0])), seconds=ours)
    coral, alignment = skada_times(task)
    yield Row(
        "the same",
        f"{ours:.2f} s",
        f"SKADA's CORAL, {coral:.1f} s; its subspace alignment (d = 128), {alignment:.1f} s",
        f"{coral / ours:.1f} × and {alignment / ours:.1f} × as fast",
        "faster than CORAL (aim: than both)",
        ours < coral,
    )


def decaf_rows() -> Iterator[Row]:
    task = read_download("office-caltech-decaf6", DATA).pack("webcam", "dslr")
    peak = peak_memory(lambda: CAPLS().fit(*task))
    ours = best_time(lambda: CAPLS().fit(*task))
    name = "dense float64 (scaled from 2 steps)"
    row = beside(
        "CAPLS, DeCAF6 dslr→webcam", ours, name, dense_time(task, 2), "30 × (aim: 100 ×)", 30
    )
    yield replace(row, peak_bytes=peak)


def office_home_sized(n_rows: int) -> Task:
    """65 classes in 2,048 features whose variances fall as 1/k, half of the rows shifted."""
    random = np.random.default_rng(0)
    y, domain = random.integers(65, size=n_rows), np.repeat([0, -1], n_rows // 2)
    centres = 0.15 * random.standard_normal((2, 65, 2048), dtype=np.float32)
    centres[1] = centres[0] + 0.7 * centres[1]
    X = random.standard_normal((n_rows, 2048), dtype=np.float32)
    X += centres[-domain, y]
    X /= np.sqrt(np.arange(1, 2049, dtype=np.float32))
    return X, y, domain


def growth_row(n_rows: int, smaller: Row | None) -> Row:
    task, model, times = office_home_sized(n_rows), CAPLS(), []
    size = task[0].nbytes
    peak = size + peak_memory(lambda: times.append(best_time(lambda: model.fit(*task), repeats=1)))
    seconds, bound = times[0], 3 * size + 1e9
    growth = seconds / smaller.seconds if smaller and smaller.seconds else 1.0
    return Row(
        f"CAPLS, {n_rows:,} × 2,048, 65 classes (synthetic)",
        f"{seconds:.1f} s",
        f"a tenth of the rows, {smaller.ours}" if smaller else "",
        f"{growth:.1f} × the time" if smaller else "",
        ("12 × at most; " if smaller else "") + f"peak with the input under {bound / 1e6:.0f} MB",
        growth <= 12 and peak <= bound,
        peak,
        flops(model, n_rows),
        seconds,
    )


def rows() -> Iterator[Row]:
    yield from office31_rows()
    yield from decaf_rows()
    smaller = growth_row(8_800, None)
    yield smaller
    yield growth_row(88_000, smaller)
