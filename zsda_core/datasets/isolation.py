"""Reading doubtful files in another process.

The .mat, Excel and Parquet parsers are native code, which a damaged file can crash or stall.
"""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from joblib.externals.loky import ProcessPoolExecutor

from zsda_core.datasets.options import ReadError

T = TypeVar("T")

_IDLE_SECONDS = 300


def _end_with(parent: int) -> None:
    """A server that is killed must leave no worker behind."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(0)

    if os.name == "posix":  # on Windows, a launcher may stand between the two
        threading.Thread(target=watch, daemon=True).start()


class IsolatedReader:
    """Runs one call at a time in a worker, and replaces a worker that dies or overruns."""

    def __init__(self, seconds: float = 60) -> None:
        self.seconds = seconds
        self._lock = threading.Lock()
        self._worker: ProcessPoolExecutor | None = None

    def __call__(self, read: Callable[..., T], *args: Any, **options: Any) -> T:
        with self._lock:
            self._worker = self._worker or ProcessPoolExecutor(
                1, timeout=_IDLE_SECONDS, initializer=_end_with, initargs=(os.getpid(),)
            )
            try:
                result: T = self._worker.submit(read, *args, **options).result(self.seconds)
            except (BrokenProcessPool, TimeoutError) as error:
                self._worker.shutdown(kill_workers=True)
                self._worker = None
                raise ReadError(
                    f"The reader crashed on this upload or took over {self.seconds:g} seconds: "
                    "the file is damaged or too large. Save it again, perhaps as CSV."
                ) from error
        return result
