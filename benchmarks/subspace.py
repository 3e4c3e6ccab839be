"""CAPLS beside its dense solver and SKADA's methods, and its growth with the rows."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from benchmarks.measure import DATA, Row, best_time, compared, memory, peak_memory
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


def office31_rows() -> Iterator[Row]:
    task = load_dataset(DATA / "office-features" / "office31-resnet50.npz").pack("webcam", "amazon")
    work, model = "CAPLS, Office-31 ResNet-50 amazon→webcam", CAPLS()
    peak = peak_memory(lambda: model.fit(*task))
    ours = best_time(lambda: model.fit(*task), repeats=2)
    details = {"peak_bytes": peak, "flops": flops(model, len(task[0])), "seconds": ours}
    yield compared(work, ours, "dense float64", dense_time(task, N_STEPS), usual=0.21, **details)
    coral, alignment = skada_times(task)
    yield compared(work, ours, "SKADA's CORAL", coral, usual=0.7)
    yield compared(work, ours, "SKADA's subspace alignment (d = 128)", alignment, usual=3.4)


def decaf_rows() -> Iterator[Row]:
    task = read_download("office-caltech-decaf6", DATA).pack("webcam", "dslr")
    peak = peak_memory(lambda: CAPLS().fit(*task))
    ours = best_time(lambda: CAPLS().fit(*task))
    work, yardstick = "CAPLS, DeCAF6 dslr→webcam", "dense float64 (scaled from 2 steps)"
    yield compared(work, ours, yardstick, dense_time(task, 2), usual=0.0056, peak_bytes=peak)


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


def synthetic_fit(n_rows: int) -> tuple[float, int, float]:
    """Its seconds, its peak memory with the input, and its arithmetic."""
    task, model, times = office_home_sized(n_rows), CAPLS(), []
    peak = peak_memory(lambda: times.append(best_time(lambda: model.fit(*task), repeats=1)))
    return times[0], task[0].nbytes + peak, flops(model, n_rows)


def growth_rows() -> Iterator[Row]:
    tenth, peak, _ = synthetic_fit(8_800)
    yield memory("CAPLS, 8,800 × 2,048, 65 classes (synthetic)", peak, usual_bytes=694e6)
    work = "CAPLS, 88,000 × 2,048, 65 classes (synthetic)"
    ours, peak, operations = synthetic_fit(88_000)
    yield memory(work, peak, usual_bytes=2394e6)
    yield compared(
        work, ours, "a tenth of the rows", tenth, usual=5.0, flops=operations, seconds=ours
    )


def rows() -> Iterator[Row]:
    yield from office31_rows()
    yield from decaf_rows()
    yield from growth_rows()
