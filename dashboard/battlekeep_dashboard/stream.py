"""Server-Sent Events: the whole state on connect and on each change."""

import threading
from collections.abc import Callable, Iterator

from flask import Response, request

from battlekeep_dashboard.replies import Denied
from battlekeep_hub.feed import Feed

MOST_STREAMS = 32
# The page calls the link lost after 5 s without an event.
PING_EVERY_S = 2.0
LOOK_EVERY_S = 0.5


class Streams:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._free = threading.BoundedSemaphore(MOST_STREAMS)

    def open(self) -> Response:
        if not self._free.acquire(blocking=False):
            raise Denied(429, "too-many-streams", f"{MOST_STREAMS} screens are watching already. Poll /api/state.", 5)
        events = self._events(request.environ.get("waitress.client_disconnected", lambda: False))
        # Without X-Accel-Buffering, nginx holds events back until its buffer is full.
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        response = Response(events, headers=headers, mimetype="text/event-stream")
        response.call_on_close(self._free.release)
        return response

    def _events(self, gone: Callable[[], bool]) -> Iterator[bytes]:
        version, state = self._feed.latest()
        yield b"data: %s\n\n" % state
        quiet = 0.0
        while not (self._feed.closed or gone()):
            if states := self._feed.after(version, LOOK_EVERY_S):
                version, quiet = states[-1][0], 0.0
                yield b"".join(b"data: %s\n\n" % state for _, state in states)
            elif (quiet := quiet + LOOK_EVERY_S) >= PING_EVERY_S:
                quiet = 0.0
                yield b"event: ping\ndata: {}\n\n"
