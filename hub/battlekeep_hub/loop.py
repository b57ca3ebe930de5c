"""The one thread that applies taps and sensor events, in order."""

import logging
import queue
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import TypeVar

log = logging.getLogger(__name__)

QUEUE_LIMIT = 2000
# A copy is dropped if this many jobs wait, and the original has waited this long. A node resends after 0.25 s.
BEHIND_JOBS, BEHIND_S = 8, 0.2
Result = TypeVar("Result")


class Stopping(Exception):
    """The hub is stopping, and takes no more work."""


class Loop:
    """Runs jobs one at a time. Before each it calls `between`, which returns the most seconds until its next call."""

    def __init__(self, between: Callable[[], float]) -> None:
        self._between = between
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._waiting_since: dict[Hashable, float] = {}
        self._lock = threading.Lock()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="scoring", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> bool:
        """Returns whether the thread has ended. It waits only briefly, so that a stuck disk cannot hold up the exit."""
        with self._lock:
            self._stopping = True
            self._jobs.put(None)
        self._thread.join(0.6)
        return not self._thread.is_alive()

    def offer(self, job: Callable[[], None]) -> None:
        """Queue a job, or drop it if the queue is full. Use it for messages that their sender will repeat."""
        if self._jobs.qsize() < QUEUE_LIMIT:
            self._jobs.put(lambda: None if self._stopping else job())

    def offer_unless_waiting(self, key: Hashable, now: float, job: Callable[[], None]) -> None:
        """Like `offer`, but while the loop is behind, drop it if a job with this key still waits.

        A node resends what is not yet acknowledged. A slow hub would otherwise spend all its time on those copies.
        """
        waiting = self._jobs.qsize()
        if waiting >= QUEUE_LIMIT or (waiting >= BEHIND_JOBS and now - self._waiting_since.get(key, now) >= BEHIND_S):
            return

        def run() -> None:
            self._waiting_since.pop(key, None)
            if not self._stopping:
                job()

        self._waiting_since.setdefault(key, now)
        self._jobs.put(run)

    def call(self, job: Callable[[], Result]) -> Result:
        """Run a job, and wait for its result or error. It is never dropped: each caller waits, so few can queue."""
        outcome: Future[Result] = Future()

        def run() -> None:
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)

        with self._lock:
            if self._stopping:
                raise Stopping
            self._jobs.put(run)
        return outcome.result()

    def _run(self) -> None:
        while True:
            try:
                wait_s = self._between()
            except Exception:
                log.exception("The hub's housekeeping failed")
                wait_s = 1.0
            try:
                job = self._jobs.get(timeout=wait_s)
                if job is None:
                    return
                job()
            except queue.Empty:
                pass
            except Exception:
                log.exception("An input could not be applied")
