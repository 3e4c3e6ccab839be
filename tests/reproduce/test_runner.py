import sys
from itertools import islice

import pytest

from zsda_core.experiments.outcomes import evaluation_of
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.workers import run_trials
from zsda_core.reproduce.own_data import own_study
from zsda_core.reproduce.runner import Clock, Reproduction
from zsda_core.reproduce.study import Plan


def work_on(data, folder):
    study = own_study("leave-one-out", data, ["latent", "capls"], Plan(trials=2, quick=True))
    return Reproduction([study], lambda name: data, folder)


def outcomes(work, **where):
    for _ in work.run(**where):
        pass
    stored = {trial: work.store.get(trial) for trial in work.trials}
    return [
        outcome | {"seconds": None, "answers": evaluation_of(trial, outcome).predicted.tolist()}
        for trial, outcome in stored.items()
    ]


@pytest.fixture(scope="module")
def unbroken(blobs, tmp_path_factory):
    """A finished run in one process, for the tests to compare theirs with."""
    work = work_on(blobs, tmp_path_factory.mktemp("unbroken"))
    outcomes(work)
    return work


def test_a_run_resumes_where_it_stopped_and_ends_as_an_unbroken_one(blobs, unbroken, tmp_path):
    cut = work_on(blobs, tmp_path / "cut")
    assert len(cut.trials) == 6  # CAPLS draws nothing, so both seeds share its trials
    assert [update.done for update in islice(cut.run(), 5)] == [1, 2, 3, 4, 5]
    assert cut.tables()[0].seeds == [0]

    resumed = work_on(blobs, tmp_path / "cut")
    assert [(update.total, update.seconds_left) for update in resumed.run()] == [(1, 0)]
    assert outcomes(resumed) == outcomes(unbroken)
    assert resumed.tables() == unbroken.tables()


@pytest.mark.slow
def test_joblib_gives_the_results_of_one_process(blobs, unbroken, tmp_path):
    assert outcomes(work_on(blobs, tmp_path / "joblib"), jobs=2) == outcomes(unbroken)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_results_of_one_process(blobs, unbroken, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        worker_dashboard_address="127.0.0.1:0",
        local_directory=tmp_path / "worker",
    ) as cluster:
        work, address = work_on(blobs, tmp_path / "dask"), cluster.scheduler_address

        def look_for_torch(trial):
            """A trial fails if it calls SciPy while another thread is still importing torch."""
            return {"whole": hasattr(sys.modules.get("torch"), "optim")}

        looks = run_trials(look_for_torch, work.trials, scheduler=address)
        assert [outcome["whole"] for _, outcome in looks] == [True] * len(work.trials)
        assert outcomes(work, scheduler=address) == outcomes(unbroken)
        assert cluster.scheduler.n_tasks >= 2 * len(work.trials)


def test_time_left_goes_by_each_methods_own_cost(blobs):
    slow, fast = Trial.of("latent", Split.of(blobs, "a")), Trial.of("slpp", Split.of(blobs, "a"))
    times = iter([0.0, 5.0, 5.5])
    clock = Clock([slow] * 3 + [fast] * 11, now=lambda: next(times))
    # Two workers: ten seconds of work have taken five.
    assert clock.left(slow, 10) == pytest.approx(13 * 10 / 2)
    assert clock.left(fast, 1) == pytest.approx((2 * 10 + 10 * 1) / 2)
