"""Where trials run: in worker processes that can be killed, or on a Dask cluster.

Each trial gets one thread, since the number of threads changes how sums are rounded, and with it
a network's whole course. Speed comes from running trials side by side.
"""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from joblib import effective_n_jobs
from threadpoolctl import threadpool_limits

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.trial import Trial
from zsda_core.methods.method import OwnMethod
from zsda_core.processes import UnsendableError, Worker, WorkerDiedError, first_ready

Work = Callable[[Trial], Outcome]
Finished = Generator[tuple[Trial, Outcome], None, None]

_CONNECT_SECONDS = 10
_WAKE_SECONDS = 0.1


def run_trials(
    work: Work, trials: Sequence[Trial], jobs: int = 1, scheduler: str | None = None
) -> Finished:
    """Start the trials in order, and yield each with ``work(trial)`` as it ends.

    The outcome of a trial whose worker dies is ``{"error": the cause}``. Closing the generator
    kills the workers that are busy.
    """
    if jobs == 0:
        raise ValueError("jobs must be a number of processes, or -1 for one per core; got 0.")
    if scheduler and jobs != 1:
        raise ValueError("Give jobs or a scheduler, not both: a cluster has its own workers.")
    if not trials:
        return
    if scheduler:
        yield from _on_cluster(work, trials, scheduler)
    else:
        with closing(iter_trials(work, trials, jobs)) as ended:
            yield from filter(None, ended)


def iter_trials(
    work: Work, trials: Sequence[Trial], jobs: int = 1
) -> Generator[tuple[Trial, Outcome] | None, None, None]:
    """As ``run_trials`` on this machine, with None between the results as a chance to stop."""
    waiting, most = deque(trials), effective_n_jobs(jobs)
    busy: dict[Worker, Trial] = {}
    # A user's code may have changed since an earlier worker imported it, so it gets new workers.
    is_own = any(isinstance(trial.method, OwnMethod) for trial in trials)
    free: list[Worker] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < most:
                trial = waiting.popleft()
                try:
                    free = free or [Worker() if is_own else Worker.take()]
                    while not free[-1].wait(_WAKE_SECONDS):
                        yield None
                    free[-1].start(work, trial)
                    busy[free.pop()] = trial
                except UnsendableError:
                    yield trial, _here(work, trial)
            for worker in first_ready(list(busy), _WAKE_SECONDS if busy else 0):
                trial = busy[worker]
                try:
                    outcome = worker.result()
                    free.append(worker)
                except WorkerDiedError as death:
                    outcome = {"error": str(death)}
                except UnsendableError:
                    outcome = _here(work, trial)
                    free.append(worker)
                del busy[worker]
                yield trial, outcome
            yield None
    finally:
        for worker in [*busy, *free]:
            if is_own or worker in busy:
                worker.kill()
            else:
                worker.release()


def _here(work: Work, trial: Trial) -> Outcome:
    """For a user's method that no worker can be sent, such as one that holds an open file."""
    with threadpool_limits(1):
        return work(trial)


def _needs_torch(trials: Sequence[Trial]) -> bool:
    return any("epochs" in trial.method.offers for trial in trials)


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
        from distributed import Client, KilledWorker, as_completed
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
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = {"error": "Each of the cluster's workers that ran it died."}
            yield futures[future], outcome
