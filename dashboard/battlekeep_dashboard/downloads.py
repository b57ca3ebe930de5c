"""Replies that can be of any length. They are sent a piece at a time, and only so many at once."""

import itertools
import os
import threading
from collections.abc import Generator
from contextlib import ExitStack, closing
from datetime import date
from functools import partial

from flask import Response

from battlekeep_dashboard.replies import Denied
from battlekeep_hub.hub import Hub
from battlekeep_hub.journal.schema import NotSaved
from battlekeep_hub.language.text import tr

# A slow reader holds a thread, so there must be a limit if taps are always to find one.
MAX_DOWNLOADS = 12
PIECE_BYTES = 32 * 1024


class Downloads:
    def __init__(self) -> None:
        self._free_places = threading.BoundedSemaphore(MAX_DOWNLOADS)

    def reply(self, pieces: Generator[bytes, None, None], mimetype: str, save_as: str | None = None) -> Response:
        """Reads the start at once, so that an early error gets its status. A reply of one piece is not counted."""
        headers = {"Cache-Control": "no-store"}
        if save_as:
            headers["Content-Disposition"] = f'attachment; filename="{save_as}"'
        with ExitStack() as stack:
            stack.enter_context(closing(pieces))
            first = list(itertools.islice(pieces, 2))
            if len(first) < 2:
                return Response(b"".join(first), headers=headers, mimetype=mimetype)
            if not self._free_places.acquire(blocking=False):
                raise Denied(429, "too-many-downloads", tr("The hub is busy with other downloads. Try again soon."), 5)
            stack.callback(self._free_places.release)
            response = Response(itertools.chain(first, pieces), headers=headers, mimetype=mimetype)
            response.call_on_close(stack.pop_all().close)
        return response

    def backup(self, hub: Hub) -> Response:
        from battlekeep_hub.backup.making import backup_to_download

        try:
            file = backup_to_download(hub.data, hub.table_file.path)
        except (OSError, NotSaved) as error:
            raise NotSaved(tr("No backup could be made, because the hub's disk is full or failing.")) from error
        size = file.seek(0, os.SEEK_END)

        def pieces() -> Generator[bytes, None, None]:
            with file:
                file.seek(0)
                yield from iter(partial(file.read, PIECE_BYTES), b"")

        response = self.reply(pieces(), "application/octet-stream", f"battlekeep-{date.today()}.backup")
        response.content_length = size
        return response
