import itertools
import threading
import time
import uuid

import numpy as np
import pytest

from pages.parts.runtime import lanes, visitors
from zsda_core.views import cache


def someone():
    return visitors.find(uuid.uuid4().hex)


def leave(visitor, seconds):
    visitor.last_seen = time.monotonic() - seconds


def until(condition):
    for _ in range(2000):
        if condition():
            return True
        time.sleep(0.005)
    return False


def gated(gate, log, name):
    log.append(name)
    assert gate.wait(30)
    yield name


def endless():
    for count in itertools.count():
        time.sleep(0.001)
        yield count


@pytest.fixture
def lane():
    return lanes.Lane(workers=1, budget=10**6)


@pytest.fixture
def gate():
    opened = threading.Event()
    yield opened
    opened.set()


def test_jobs_run_in_order_once_each_and_know_their_place(lane, gate):
    log = []
    jobs = [lane.request(someone(), "slot", name, gated(gate, log, name)) for name in "abcb"]
    assert until(lambda: log)
    assert [lane.place(job) for job in jobs] == [0, 1, 2, 1]
    gate.set()
    assert jobs[2].finished.wait(30)
    assert lane.request(someone(), "slot", "a", gated(gate, log, "a")).latest == "a"
    assert log == ["a", "b", "c"]


def test_a_full_queue_refuses(lane, gate, monkeypatch):
    monkeypatch.setattr(lanes, "MAX_WAITING", 1)
    log = []
    lane.request(someone(), "slot", "a", gated(gate, log, "a"))
    assert until(lambda: log)
    lane.request(someone(), "slot", "b", gated(gate, log, "b"))
    with pytest.raises(ValueError, match="queue is full"):
        lane.request(someone(), "slot", "c", gated(gate, log, "c"))


def test_only_a_visitor_who_stays_away_loses_their_job(lane, gate):
    log, people = [], {name: someone() for name in ("first", "gone", "fickle", "refreshing")}
    jobs = [lane.request(who, "slot", name, gated(gate, log, name)) for name, who in people.items()]
    leave(people["gone"], visitors.GRACE_SECONDS + 1)
    leave(people["refreshing"], visitors.GRACE_SECONDS / 2)
    people["fickle"].jobs.clear()
    gate.set()
    assert jobs[-1].finished.wait(30)
    assert log == ["first", "refreshing"]


def test_a_shared_job_runs_while_anyone_wants_it(lane):
    one, other = someone(), someone()
    job = lane.request(one, "slot", "key", endless())
    lane.request(other, "slot", "key", endless())
    one.jobs.clear()
    count = job.count
    assert until(lambda: job.count > count + 20)
    assert lane.request(other, "slot", "next", (x for x in [1])).finished.wait(30)
    assert until(lambda: not lane.knows("key")) and not job.done


def test_a_failure_is_reported_and_the_lane_goes_on(lane):
    def failing(error):
        raise error
        yield

    bad = lane.request(someone(), "slot", 1, failing(ValueError("one class")))
    worse = lane.request(someone(), "slot", 2, failing(KeyError("/a/secret")))
    assert lane.request(someone(), "slot", 3, (x for x in [1])).finished.wait(30)
    assert bad.error == "one class"
    assert "KeyError" in worse.error and "secret" not in worse.error


def test_finished_results_are_bounded_in_bytes(lane):
    made = []

    def large(name):
        made.append(name)
        yield np.zeros(600_000, dtype=np.uint8)

    for name in "abba":
        assert lane.request(someone(), "slot", name, large(name)).finished.wait(30)
    assert made == ["a", "b", "a"]


def test_simultaneous_callers_share_one_computation():
    calls = []

    @cache.shared
    def slow(name):
        calls.append(name)
        time.sleep(0.1)

    name = uuid.uuid4().hex
    threads = [threading.Thread(target=slow, args=(name,)) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert calls == [name]


def test_uploads_make_room_only_at_the_cost_of_those_who_left(monkeypatch):
    monkeypatch.setattr(visitors, "_visitors", {})
    monkeypatch.setattr(visitors, "UPLOAD_BYTES", 1500)
    holder, newcomer, upload = visitors.find("holder"), visitors.find("new"), np.zeros(100)
    holder.keep("data", upload)
    holder.keep("data", upload)
    with pytest.raises(ValueError, match="no room"):
        newcomer.keep("data", upload)
    leave(holder, visitors.GRACE_SECONDS + 1)
    newcomer.keep("data", upload)
    assert visitors.find("holder").uploads == {}


def test_each_tab_has_its_own_jobs_until_it_has_been_closed_a_while(lane):
    visitor = someone()
    visitor.tabs = {"open": time.monotonic(), "closed": time.monotonic()}
    jobs = [lane.request(visitor, (tab, "training"), tab, endless()) for tab in visitor.tabs]
    assert [job.wanted for job in jobs] == [True, True]
    visitor.tabs["closed"] -= visitors.RELOAD_SECONDS + 1
    assert [job.wanted for job in jobs] == [True, False]
    visitor.jobs.clear()


def test_without_a_cookie_an_idle_tab_is_present_until_it_has_closed(monkeypatch):
    visitor, open_tabs = visitors.find(token := uuid.uuid4().hex), {"idle"}
    monkeypatch.setattr(visitors, "_is_open", open_tabs.__contains__)
    visitor.tabs["idle"] = time.monotonic()
    leave(visitor, visitors.KEEP_SECONDS + 1)
    visitors.sweep()
    open_tabs.clear()
    visitors.sweep()
    assert visitor in visitors.everyone()
    leave(visitor, visitors.KEEP_SECONDS + 1)
    visitors.sweep()
    assert visitors.find(token) is not visitor


def test_a_cancelled_job_that_cannot_stop_yet_keeps_nobody_waiting(lane, gate):
    log, people = [], {name: someone() for name in "abc"}
    jobs = {
        name: lane.request(who, "s", name, gated(gate, log, name)) for name, who in people.items()
    }
    assert lane.place(jobs["b"]) == 1
    people["a"].jobs.clear()
    assert lane.place(jobs["b"]) == 0 and until(lambda: sorted(log) == ["a", "b"])
    people["b"].jobs.clear()
    assert lane.place(jobs["c"]) == 1  # a worker has only one stand-in
    gate.set()
    assert jobs["c"].finished.wait(30)
