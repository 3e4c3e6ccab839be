"""Worker processes that can be killed at any moment, and that die with the one that started them.

A thread cannot be stopped inside another library's fit, and a crash there would end the program.
Workers are spawned, on every platform. loky does that without running the user's script again, and
cloudpickle carries the classes that such a script defines. A worker takes seconds to import torch,
so one that has done its work waits for more.
"""

import os
import pickle
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing import connection, current_process
from pathlib import Path
from typing import Any

import cloudpickle
from joblib import parallel_config
from joblib.externals.loky.backend import get_context

# The number of threads changes how sums are rounded, and with it a network's whole course.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_IDLE_SECONDS = 300
_SIGKILL = 9

_idle: list["Worker"] = []
_lock = threading.Lock()
_warned: dict[Any, Any] = {}
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)  # a fork of this process needs its own


class WorkerDiedError(RuntimeError):
    """The message gives the cause."""


class UnsendableError(RuntimeError):
    """The work, or its result, cannot pass between processes."""


class Worker:
    """A process that makes one call at a time: ``start`` it, and later take its ``result``."""

    def __init__(self) -> None:
        if current_process().daemon:
            raise UnsendableError("A worker may start no workers of its own.")
        context = get_context("loky")
        self._pipe, its_pipe = context.Pipe()
        its_lifeline, self._lifeline = context.Pipe(duplex=False)
        self._process = context.Process(
            target=_serve, args=(its_pipe, its_lifeline), daemon=True, env=_ONE_THREAD
        )
        self._process.start()
        its_pipe.close()
        its_lifeline.close()
        self.pid: int = self._process.pid
        self.is_busy = False
        self._retirement = threading.Timer(_IDLE_SECONDS, self._retire)

    @classmethod
    def take(cls, preferred: Callable[["Worker"], bool] = bool) -> "Worker":
        """One that waits for work, or else a new one. It may still be busy with an earlier call."""
        with _lock:
            _idle[:] = [worker for worker in _idle if worker._process.is_alive()]
            if _idle:
                worker = max(reversed(_idle), key=lambda each: (preferred(each), each.wait(0)))
                _idle.remove(worker)
                worker._retirement.cancel()
                return worker
        return cls()

    def release(self) -> None:
        """Leave it for the next to ``take``."""
        self._retirement = threading.Timer(_IDLE_SECONDS, self._retire)
        self._retirement.daemon = True
        with _lock:
            _idle.append(self)
            self._retirement.start()

    def _retire(self) -> None:
        with _lock:
            if self in _idle and len(_idle) > 1:
                _idle.remove(self)
                self.kill()

    def start(self, function: Callable[..., Any], *args: Any) -> None:
        """Begin ``function(*args)``. The result of an earlier call is awaited, and dropped."""
        try:
            call = cloudpickle.dumps((function, args))
        except Exception as error:
            raise UnsendableError(str(error)) from error
        try:
            if self.is_busy:
                self._pipe.recv_bytes()
            self._pipe.send_bytes(call)
        except (OSError, EOFError):
            pass  # it has died, which ``result`` reports
        except KeyboardInterrupt:
            self.kill()  # it holds half a message
            raise
        self.is_busy = True

    def wait(self, seconds: float | None) -> bool:
        """Whether it is through with its call, or dead, within this time."""
        return not self.is_busy or bool(first_ready([self], seconds))

    def result(self) -> Any:
        """What the call returned. Its exception is raised here, and its warnings are given here."""
        self.wait(None)
        self.is_busy = False
        try:
            if not self._pipe.poll():
                raise EOFError
            reply = self._pipe.recv_bytes()
        except (OSError, EOFError):
            self._process.join(1)
            self.kill()
            raise WorkerDiedError(_cause(self._process.exitcode)) from None
        try:
            value, failure, given = pickle.loads(reply)
        except Exception as error:
            raise UnsendableError(str(error)) from error
        for message, category, file, line in given:
            warnings.warn_explicit(message, category, file, line, registry=_warned)
        if failure is not None:
            raise failure
        return value

    def kill(self) -> None:
        self._process.terminate()
        self._lifeline.close()
        self._process.join()


def first_ready(workers: Sequence[Worker], seconds: float | None) -> list[Worker]:
    """Those that have a result or have died, as soon as there is one or the time is over."""
    signs = {sign: each for each in workers for sign in (each._pipe, each._process.sentinel)}
    return list(dict.fromkeys(signs[sign] for sign in connection.wait(list(signs), seconds)))


def idle_workers() -> int:
    with _lock:
        return sum(worker._process.is_alive() for worker in _idle)


def _cause(exit_code: int) -> str:
    if exit_code == -_SIGKILL:
        return "Its process was killed, most likely for lack of memory."
    if exit_code < 0:
        return f"Its process crashed ({signal.strsignal(-exit_code)})."
    return f"Its process died, with exit code {exit_code}."


def _serve(pipe: Any, lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which kills workers
    _end_when_closed(lifeline)
    with suppress(OSError):  # when memory runs out, Linux is to kill a worker and not the parent
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")
    with suppress(OSError, EOFError), parallel_config("sequential"):
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))


def _end_when_closed(lifeline: Any) -> None:
    """Nothing is ever sent on this pipe. The system closes it when the parent ends, however."""

    def watch() -> None:
        with suppress(OSError, EOFError):
            lifeline.recv_bytes()
        os._exit(0)

    if sys.platform == "linux":
        import fcntl

        # LAPACK may keep the thread from running for minutes. This has Linux send a fatal SIGIO.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=watch, daemon=True).start()


def _answer(call: bytes) -> bytes:
    """The call's value, its exception and its warnings."""
    value = failure = None
    try:
        function, args = pickle.loads(call)
        del call
        with warnings.catch_warnings(record=True) as caught:
            try:
                value = function(*args)
            except (Exception, KeyboardInterrupt) as error:
                error.add_note(f"In the worker:\n{traceback.format_exc()}")
                failure = error
        given = [(str(each.message), each.category, each.filename, each.lineno) for each in caught]
        return bytes(cloudpickle.dumps((value, failure, given)))
    except Exception as error:
        return pickle.dumps((None, UnsendableError(str(error)), []))
