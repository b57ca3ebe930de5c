"""Server-Sent Events: the whole state on connect and on each change."""

import threading
from collections.abc import Callable, Iterator

from flask import Response, request

from battlekeep_dashboard.replies import Denied
from battlekeep_hub.feed import Feed

MAX_STREAMS = 32
# The page calls the link lost after 5 s without an event.
PING_EVERY_S = 2.0
CHECK_CLOSED_EVERY_S = 0.5


class Streams:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._free_places = threading.BoundedSemaphore(MAX_STREAMS)

    def open(self) -> Response:
        if not self._free_places.acquire(blocking=False):
            raise Denied(429, "too-many-streams", f"{MAX_STREAMS} screens are watching already. Poll /api/state.", 5)
        events = self._events(request.environ.get("waitress.client_disconnected", lambda: False))
        # Without X-Accel-Buffering, nginx holds events back until its buffer is full.
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        response = Response(events, headers=headers, mimetype="text/event-stream")
        response.call_on_close(self._free_places.release)
        return response

    def _events(self, page_closed: Callable[[], bool]) -> Iterator[bytes]:
        version, state = self._feed.latest()
        yield b"data: %s\n\n" % state
        quiet_s = 0.0
        while not (self._feed.closed or page_closed()):
            if states := self._feed.after(version, CHECK_CLOSED_EVERY_S):
                version, quiet_s = states[-1][0], 0.0
                yield b"".join(b"data: %s\n\n" % state for _, state in states)
            elif (quiet_s := quiet_s + CHECK_CLOSED_EVERY_S) >= PING_EVERY_S:
                quiet_s = 0.0
                yield b"event: ping\ndata: {}\n\n"
