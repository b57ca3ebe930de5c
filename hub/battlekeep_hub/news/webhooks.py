"""Calls the webhooks. Each host has a queue and a thread, so it gets one call at a time and delays no other host."""

import logging
import threading
import time
from collections import defaultdict, deque
from http import HTTPStatus
from typing import NamedTuple

from battlekeep_common.system.clock import Clock
from battlekeep_hub.language.text import error_text, tr
from battlekeep_hub.news.outcome import Outcome
from battlekeep_hub.news.post import PostFailed, host_and_port, post

log = logging.getLogger(__name__)

TIMEOUT_S = 3.0
QUEUE_LIMIT = 32
STALE_AFTER_S = 5.0
# WLED answers 503 while it is busy with another request.
BUSY_PAUSE_S = 0.25


class _Call(NamedTuple):
    webhook: str
    url: str
    body: bytes
    queued_at: float


class Webhooks:
    def __init__(self, clock: Clock) -> None:
        self.outcomes: dict[str, Outcome] = {}
        """How each webhook last went, by its name."""
        self._clock = clock
        self._lock = threading.Lock()
        # A host is in here for as long as its thread runs. A full queue drops its oldest call.
        self._queues: dict[tuple[str, int], deque[_Call]] = {}
        self._logged_failures: defaultdict[str, str] = defaultdict(str)

    def call(self, webhook: str, url: str, body: bytes) -> None:
        """Queues a POST, and never waits for the network."""
        host, now = host_and_port(url), self._clock.now()
        with self._lock:
            if host not in self._queues:
                threading.Thread(target=self._post_all, args=(host,), name="webhook", daemon=True).start()
                self._queues[host] = deque(maxlen=QUEUE_LIMIT)
            queue = self._queues[host]
            if len(queue) == QUEUE_LIMIT:
                self._dropped(queue[0])
            queue.append(_Call(webhook, url, body, now))
            self.outcomes[webhook] = Outcome("waiting", tr("Sending."), now)

    def drop_waiting(self) -> None:
        with self._lock:
            for queue in self._queues.values():
                queue.clear()

    def _post_all(self, host: tuple[str, int]) -> None:
        while True:
            with self._lock:
                if not self._queues[host]:
                    del self._queues[host]
                    return
                call = self._queues[host].popleft()
            if self._clock.now() - call.queued_at > STALE_AFTER_S:
                self._dropped(call)
            else:
                self._post(call)

    def _post(self, call: _Call) -> None:
        try:
            status = post(call.url, call.body, TIMEOUT_S)
            if status == HTTPStatus.SERVICE_UNAVAILABLE:
                time.sleep(BUSY_PAUSE_S)
                status = post(call.url, call.body, TIMEOUT_S)
        except PostFailed as error:
            self._failed(call, error_text(error))
            return
        if 200 <= status < 300:
            self.outcomes[call.webhook] = Outcome("ok", tr("It answered {status}.", status=status), self._clock.now())
            self._logged_failures[call.webhook] = ""
        elif 300 <= status < 400:
            self._failed(
                call,
                tr("It answered {status}, a redirect, which is never followed. Give its new address.", status=status),
            )
        elif status == HTTPStatus.SERVICE_UNAVAILABLE:
            self._failed(call, tr("It answered 503 twice, so it is busy."))
        else:
            self._failed(call, tr("It answered {status}. Check its `url` and `body` in the table file.", status=status))

    def _dropped(self, call: _Call) -> None:
        # An earlier failure, such as "No answer", is the cause, and tells the user more.
        why = self._logged_failures[call.webhook] or tr("Its host answers too slowly, so some news was dropped.")
        self._failed(call, why)

    def _failed(self, call: _Call, why: str) -> None:
        # A light that is switched off fails at every hit, and must not fill the log.
        if why != self._logged_failures[call.webhook]:
            log.warning("The webhook %s failed. %s", call.webhook, why)
        self._logged_failures[call.webhook] = why
        self.outcomes[call.webhook] = Outcome("failed", why, self._clock.now())
