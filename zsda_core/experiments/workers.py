"""Where trials run: in this process, in joblib's workers, or on a Dask cluster.

Each trial gets one thread, since the number of threads changes how sums are rounded, and with it
a network's whole course. Speed comes from running trials side by side.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.trial import Trial

Work = Callable[[Trial], Outcome]
Finished = Generator[tuple[Trial, Outcome], None, None]

_CONNECT_SECONDS = 10


def run_trials(
    work: Work, trials: Sequence[Trial], jobs: int = 1, scheduler: str | None = None
) -> Finished:
    """Start the trials in order, and yield each with ``work(trial)`` as it ends."""
    if jobs == 0:
        raise ValueError("jobs must be a number of processes, or -1 for one per core; got 0.")
    if scheduler and jobs != 1:
        raise ValueError("Give jobs or a scheduler, not both: a cluster has its own workers.")
    if not trials:
        return
    if scheduler:
        yield from _on_cluster(work, trials, scheduler)
    else:
        yield from _on_this_machine(work, trials, jobs)


def _numbered(work: Work, number: int, trial: Trial) -> tuple[int, Outcome]:
    return number, work(trial)


def _needs_torch(trials: Sequence[Trial]) -> bool:
    return any("epochs" in trial.method.offers for trial in trials)


@contextmanager
def _one_thread(trials: Sequence[Trial]) -> Iterator[None]:
    with ExitStack() as undo:
        # torch keeps a count of threads of its own, and only networks need to load it.
        if _needs_torch(trials):
            import torch

            undo.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
            yield


def _on_this_machine(work: Work, trials: Sequence[Trial], jobs: int) -> Finished:
    with _one_thread(trials):
        parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1)
        calls = (delayed(_numbered)(work, *pair) for pair in enumerate(trials))
        for number, outcome in parallel(calls):
            yield trials[number], outcome


def _on(data: Any, trial: Trial) -> Trial:
    return replace(trial, split=replace(trial.split, data=data))


def _with_data(work: Work, data: DomainDataset, trial: Trial, needs_torch: bool) -> Outcome:
    if needs_torch:
        # SciPy looks into torch once its import has begun, and fails if another thread is still
        # at it. An import of our own waits for that thread.
        import torch  # noqa: F401
    return work(_on(data, trial))


def _on_cluster(work: Work, trials: Sequence[Trial], address: str) -> Finished:
    try:
        from distributed import Client, as_completed
    except ImportError as error:
        raise ValueError(
            'A scheduler needs Dask. In the source folder of zsda, run: pip install ".[cluster]"'
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise ValueError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`."
        ) from error
    task = partial(_with_data, work, needs_torch=_needs_torch(trials))
    with client:
        client.wait_for_workers(1)
        # A data set travels once, however many trials use it.
        sent = {data: client.scatter([data], hash=False)[0] for data in {t.data for t in trials}}
        futures = {
            client.submit(task, sent[t.data], _on(None, t), priority=-number, pure=False): t
            for number, t in enumerate(trials)
        }
        for future in as_completed(futures, loop=client.loop):
            yield futures[future], future.result()
