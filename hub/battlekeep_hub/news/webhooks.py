"""A webhook's own queue and thread, so that a slow one holds up nothing else."""

import logging
import threading
from collections import deque

from battlekeep_common.system.clock import Clock
from battlekeep_hub.news.outcome import Outcome
from battlekeep_hub.news.post import Poster, PostFailed

log = logging.getLogger(__name__)

TIMEOUT_S = 3.0
QUEUE_LIMIT = 32
STALE_AFTER_S = 5.0


class WebhookQueue:
    """Posts in order, and tries each body once. Its thread lasts only while there is something to post."""

    def __init__(self, name: str, url: str, clock: Clock) -> None:
        self.url = url
        self.outcome: Outcome | None = None
        self._name, self._clock = name, clock
        self._poster = Poster(url, TIMEOUT_S)
        # When it is full, the oldest is dropped.
        self._waiting: deque[tuple[float, bytes]] = deque(maxlen=QUEUE_LIMIT)
        self._lock = threading.Lock()
        self._is_posting = False
        self._logged_failure = ""

    def add(self, body: bytes) -> None:
        """Never waits for the network."""
        with self._lock:
            self._waiting.append((self._clock.now(), body))
            if not self._is_posting:
                threading.Thread(target=self._post_all, name="webhook", daemon=True).start()
                self._is_posting = True
                self.outcome = Outcome("waiting", "Sending.", self._clock.now())

    def drop_waiting(self) -> None:
        with self._lock:
            self._waiting.clear()

    def _post_all(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._is_posting = False
                    return
                queued_at, body = self._waiting.popleft()
            if self._clock.now() - queued_at <= STALE_AFTER_S:
                self._post(body)
            elif not self.outcome or self.outcome.result != "failed":
                self._failed("It answers too slowly, so some news was dropped as stale.")

    def _post(self, body: bytes) -> None:
        try:
            status = self._poster.post(body)
        except PostFailed as error:
            self._failed(str(error))
            return
        if 200 <= status < 300:
            self.outcome, self._logged_failure = Outcome("ok", f"It answered {status}.", self._clock.now()), ""
        elif 300 <= status < 400:
            self._failed(f"It answered {status}, a redirect, which is never followed. Give its new address as `url`.")
        else:
            self._failed(f"It answered {status}. Check its `url` and `body` in the table file.")

    def _failed(self, why: str) -> None:
        # A light that is switched off fails at every hit, and must not fill the log.
        if why != self._logged_failure:
            log.warning("The webhook %s failed. %s", self._name, why)
        self.outcome, self._logged_failure = Outcome("failed", why, self._clock.now()), why
