"""A class on one server: thirty connections click on the CAPLS page while five more train."""

import asyncio
import json
import random
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.measure import ROOT, Row, compared, memory
from pages.parts.runtime.environment import POLL_SECONDS
from pages.parts.runtime.visitors import COOKIE
from tests import driver

STEPPERS, TRAINERS, STEPS = 30, 5, 8


class Client:
    """Speaks Streamlit's protocol over a real WebSocket, as a browser tab would."""

    def __init__(self, url: str, name: str, page: str, query: str, errors: list[str]) -> None:
        self.url, self.name, self.page, self.query, self.errors = url, name, page, query, errors
        self.page_hash = ""
        self.polling: str | None = None
        self.buttons: dict[str, str] = {}
        self.elements: dict[str, tuple[object, str]] = {}

    async def open(self) -> "Client":
        address = f"{self.url.replace('http', 'ws')}/_stcore/stream"
        cookie = {"Cookie": f"{COOKIE}={self.name}"}
        self.socket = await connect(address, additional_headers=cookie, max_size=None, proxy=None)
        await self.rerun()
        return self

    async def rerun(self, fragment: str = "", **widget: object) -> float:
        """Seconds until the run has finished. Keeps the last element of each kind."""
        message, start = BackMsg(), time.perf_counter()
        request = message.rerun_script
        request.page_name, request.query_string = self.page, self.query
        request.page_script_hash, request.fragment_id, timer = self.page_hash, fragment, None
        if widget:
            request.widget_states.widgets.add(**widget)
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            kind, element = reply.WhichOneof("type"), reply.delta.new_element
            if kind == "new_session":
                timer = None
            elif kind == "navigation":
                self.page_hash = reply.navigation.page_script_hash
            elif kind == "auto_rerun":
                timer = reply.auto_rerun.fragment_id
            elif name := element.WhichOneof("type"):
                if name == "exception" or "queue is full" in element.alert.body:
                    self.errors.append(str(element))
                if name == "button":
                    self.buttons[element.button.label] = element.button.id
                label = element.bidi_component.component_name or name
                self.elements[label] = getattr(element, name), reply.delta.fragment_id
            elif kind == "script_finished":
                if reply.script_finished == reply.FINISHED_SUCCESSFULLY:
                    self.polling = timer
                if reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN:
                    return time.perf_counter() - start

    async def press(self, label: str) -> None:
        await self.rerun(id=self.buttons[label], trigger_value=True)

    async def follow_job(self) -> None:
        while self.polling:
            await asyncio.sleep(POLL_SECONDS)
            await self.rerun(self.polling)

    async def step(self, number: int) -> float:
        """A step alone costs the server nothing. This is the page's run at a click after one."""
        if "zsda_player" not in self.elements:
            seconds = await self.rerun(id=self.elements["number_input"][0].id, double_value=number)
            shown = int(self.elements["text"][0].body.split()[1])
        else:
            player, _ = self.elements["zsda_player"]
            report = {"order": json.loads(player.json)["order"], "position": number}
            sent = json.dumps({"report": report})
            seconds = await self.rerun(id=player.id, json_value=sent)
            shown = json.loads(self.elements["zsda_player"][0].json)["position"]
        if shown != number:
            self.errors.append(f"Asked for step {number}, and got {shown}.")
        return seconds

    async def step_through(self) -> list[float]:
        pauses, times = random.Random(self.name), []
        for number in range(1, STEPS + 1):
            await asyncio.sleep(pauses.uniform(0.5, 1.5))
            times.append(await self.step(number))
        return times


async def _round(url: str, number: int, errors: list[str]) -> tuple[float, float]:
    """The 95th percentile of a click, ours and bare, in alternating spells under training."""

    async def arrive(kind: str, page: str, queries: list[str]) -> list[Client]:
        clients = [
            Client(url, f"{kind}{number}-{i}", page, q, errors) for i, q in enumerate(queries)
        ]
        return await asyncio.gather(*(client.open() for client in clients))

    ours = await arrive("step", "capls", [""] * STEPPERS)
    await asyncio.gather(*(client.follow_job() for client in ours))
    bare = await arrive("bare", "", ["bare=1"] * STEPPERS)
    seeds = range(number * TRAINERS, (number + 1) * TRAINERS)
    queries = [f"data=rotated-digits&model=Train&seed={seed}" for seed in seeds]
    trainers = await arrive("train", "vectors", queries)
    training = asyncio.gather(*(client.follow_job() for client in trainers))
    times: list[list[float]] = [[], []]
    for side in (0, 1, 1, 0):
        for part in await asyncio.gather(*(client.step_through() for client in (ours, bare)[side])):
            times[side] += part
    if training.done():
        errors.append("Training ended before the stepping did, so the load was too light.")
    await training
    for client in (*ours, *bare, *trainers):
        await client.socket.close()
    return np.percentile(times[0], 95), np.percentile(times[1], 95)


def rows() -> Iterator[Row]:
    errors: list[str] = []
    sizes = []
    script = Path(__file__).with_name("crowded.py")
    with driver.serve(script, PYTHONPATH=str(ROOT)) as (url, process):
        for number in range(2):
            ours, bare = asyncio.run(_round(url, number, errors))
            server = psutil.Process(process.pid)
            sizes.append(sum(each.memory_info().rss for each in (server, *server.children())))
            work = f"A click's 95th percentile, round {number + 1}"
            yield compared(work, ours, "a bare page", bare, usual=22.6, peak_bytes=sizes[-1])
    first, second = (f"{size / 1e6:.0f} MB" for size in sizes)
    growth = sizes[1] / sizes[0]
    yield Row(
        "Memory after round 2", second, first, f"{growth:.2f} ×", "at most 1.15 ×", growth <= 1.15
    )
    yield memory("The memory of the server and its workers", max(sizes), usual_bytes=1.9e9)
    yield Row("Errors", "; ".join(set(errors)) or "0", "", "", "none", not errors)
