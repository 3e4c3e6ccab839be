"""A real server: a kept view after ``kill -9``, and a quick job beside a fit that was stopped."""

import asyncio
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from statistics import median

import psutil

from benchmarks.load import Client
from benchmarks.measure import NOISE, Row, compared
from tests import driver

TRAINING = "data=rotated-digits&model=Train"
# One fit of many seconds, inside scikit-learn, with no epoch at which to stop.
BOOSTING = "data=rotated-digits&view=Run+your+own&methods=boosting&target="
ANGLES = ("0", "15", "45")


async def _seconds_to_show(url: str, visitor: str, page: str, query: str) -> float:
    errors: list[str] = []
    start = time.perf_counter()
    client = await Client(url, visitor, page, query, errors).open()
    await client.follow_job()
    seconds = time.perf_counter() - start
    await client.socket.close()
    assert "zsda_chart" in client.elements and not errors, errors
    return seconds


def kept_view() -> Row:
    """Each side is the first page of a server that has just started."""
    times = []
    with tempfile.TemporaryDirectory() as store:
        for _ in range(2):
            with driver.serve(ZSDA_STORE=store) as (url, _):
                times.append(asyncio.run(_seconds_to_show(url, "owner", "vectors", TRAINING)))
    return compared(
        "A trained map, after a restart", times[1], "training it", times[0], 0.2 / NOISE
    )


async def _cores_in_use(server: psutil.Process) -> float:
    """By the server and its workers, over half a second."""
    processes = [server, *server.children()]
    for process in processes:
        process.cpu_percent()
    await asyncio.sleep(0.5)
    percent = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            percent += process.cpu_percent()
    return percent / 100


async def _beside_stopped_fits(url: str, server: psutil.Process) -> list[Row]:
    dimensions = iter(range(20, 64))

    async def quick_job() -> float:
        query = f"data=digit-edges&flat=PCA&d={next(dimensions)}"
        return await _seconds_to_show(url, "quick", "subspace", query)

    async def calm() -> None:
        while await _cores_in_use(server) > 0.1:
            pass

    await quick_job()
    idle, beside, left = [], [], []
    for angle in ANGLES:
        await calm()
        idle.append(await quick_job())
        other = await Client(url, "other", "compare", BOOSTING + angle, []).open()
        await other.press("Run")
        await asyncio.sleep(6)
        assert await _cores_in_use(server) > 0.2, "The fit is not running."
        stopped = time.perf_counter()
        await other.press("Cancel")
        beside.append(await quick_job())
        await asyncio.sleep(stopped + 2 - time.perf_counter())
        left.append(await _cores_in_use(server))
    work = "A quick job, just after another visitor's Stop"
    busy = f"{max(left):.2f}"
    return [
        compared(work, median(beside), "on an idle server", median(idle), 2 / NOISE),
        Row("Cores in use, 2 s after Stop", busy, "", "", "at most 0.1", max(left) <= 0.1),
    ]


def rows() -> Iterator[Row]:
    yield kept_view()
    with driver.serve() as (url, process):
        yield from asyncio.run(_beside_stopped_fits(url, psutil.Process(process.pid)))
