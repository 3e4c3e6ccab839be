"""Reading doubtful files in another process.

The .mat, Excel and Parquet parsers are native code, which a damaged file can crash or stall.
"""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import psutil

from zsda_core.datasets.limits import MB
from zsda_core.datasets.notes import ReadError
from zsda_core.processes import Worker, WorkerDiedError

T = TypeVar("T")

_WATCH_SECONDS = 0.02


class IsolatedReader:
    """Runs one call at a time in a worker, and replaces a worker that dies or overruns.

    With ``megabytes``, a worker that holds more memory is replaced too.
    """

    def __init__(self, seconds: float = 60, megabytes: float = math.inf) -> None:
        self.seconds, self.megabytes = seconds, megabytes
        self._lock = threading.Lock()
        self._worker: Worker | None = None

    def __call__(self, read: Callable[..., T], *args: Any, **options: Any) -> T:
        with self._lock:
            worker = self._worker = self._worker or Worker()
            deadline = time.monotonic() + self.seconds
            try:
                worker.start(partial(read, *args, **options))
                while not worker.wait(_WATCH_SECONDS):
                    if time.monotonic() > deadline:
                        raise TimeoutError
                    if self._megabytes_held() > self.megabytes:
                        raise MemoryError
                result: T = worker.result()
            except MemoryError as error:
                self._end_worker()
                raise ReadError(
                    "Reading this upload takes more memory than this server allows. Use fewer "
                    "rows or columns, or run zsda on your own machine."
                ) from error
            except (WorkerDiedError, TimeoutError) as error:
                self._end_worker()
                raise ReadError(
                    f"The reader crashed on this upload or took over {self.seconds:g} seconds: "
                    "the file is damaged or too large. Save it again, perhaps as CSV."
                ) from error
            finally:
                # What one upload leaves behind must not count against the next.
                if self._megabytes_held() > self.megabytes / 2:
                    self._end_worker()
        return result

    def _megabytes_held(self) -> float:
        with suppress(psutil.Error):
            if self._worker:
                return float(psutil.Process(self._worker.pid).memory_info().rss / MB)
        return 0

    def _end_worker(self) -> None:
        if self._worker:
            self._worker.kill()
        self._worker = None
