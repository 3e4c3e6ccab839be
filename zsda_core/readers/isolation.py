"""Reading doubtful files in another process.

The .mat, Excel and Parquet parsers are native code, which a damaged file can crash or stall.
"""

import math
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, TypeVar

from joblib.externals.loky import ProcessPoolExecutor

from zsda_core.datasets.limits import MB
from zsda_core.datasets.notes import ReadError

T = TypeVar("T")

_IDLE_SECONDS = 300
_WATCH_SECONDS = 0.02


def _end_with(parent: int) -> None:
    """A server that is killed must leave no worker behind."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(0)

    if os.name == "posix":  # on Windows, a launcher may stand between the two
        threading.Thread(target=watch, daemon=True).start()


def _megabytes_of(process: int) -> float:
    """The memory that a process holds, or 0 where the system does not say."""
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") / MB


class IsolatedReader:
    """Runs one call at a time in a worker, and replaces a worker that dies or overruns.

    With ``megabytes``, a worker that holds more memory is replaced too. That needs Linux.
    """

    def __init__(self, seconds: float = 60, megabytes: float = math.inf) -> None:
        self.seconds, self.megabytes = seconds, megabytes
        self._lock = threading.Lock()
        self._worker: ProcessPoolExecutor | None = None

    def __call__(self, read: Callable[..., T], *args: Any, **options: Any) -> T:
        with self._lock:
            self._worker = self._worker or ProcessPoolExecutor(
                1, timeout=_IDLE_SECONDS, initializer=_end_with, initargs=(os.getpid(),)
            )
            try:
                deadline = time.monotonic() + self.seconds
                work = self._worker.submit(read, *args, **options)
                while not wait([work], _WATCH_SECONDS).done:
                    if time.monotonic() > deadline:
                        raise TimeoutError
                    # Asked each time, since loky replaces a process that has grown.
                    if sum(map(_megabytes_of, list(self._worker._processes))) > self.megabytes:
                        raise MemoryError
                result: T = work.result()
            except (BrokenProcessPool, TimeoutError, MemoryError) as error:
                self._worker.shutdown(kill_workers=True)
                self._worker = None
                if isinstance(error, MemoryError):
                    raise ReadError(
                        "Reading this upload takes more memory than this server allows. Use fewer "
                        "rows or columns, or run zsda on your own machine."
                    ) from error
                raise ReadError(
                    f"The reader crashed on this upload or took over {self.seconds:g} seconds: "
                    "the file is damaged or too large. Save it again, perhaps as CSV."
                ) from error
        return result
