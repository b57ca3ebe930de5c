"""Notices tell the players that this node may have lost something. Each is kept until the hub has saved it."""

import logging
import math
import secrets
from contextlib import suppress
from pathlib import Path

import msgspec

from battlekeep_common.protocol.messages import Label
from battlekeep_common.system.files import set_aside, write_whole
from battlekeep_firmware.folder import RETRY_S

log = logging.getLogger(__name__)

CHECK_THE_SCORE = "Check the score against the table, and tap any hit that is missing."
MOST_NOTICES = 8


class Notices:
    def __init__(self, path: Path) -> None:
        self.due_at = math.inf  # When to call `save` again, after it has failed.
        self.waiting: dict[str, str] = {}
        """Each notice's text, by its id. A change makes a new dict, so that the last one can be compared with it."""
        self._path = path
        try:
            saved = path.read_bytes()
            # An earlier release wrote a checksum before the JSON.
            self.waiting = msgspec.json.decode(saved[saved.index(b"{") :], type=dict[Label, str])
        except FileNotFoundError:
            pass
        except (OSError, ValueError, msgspec.MsgspecError):
            with suppress(OSError):
                set_aside(path)
            self.add(f"The node's saved warnings were damaged, so one may be missing. {CHECK_THE_SCORE}", 0.0)

    def add(self, text: str, now: float) -> None:
        """It is on the disk when this returns, unless the disk fails."""
        if text not in self.waiting.values():
            log.warning("%s", text)
            self.waiting = dict([*self.waiting.items(), (secrets.token_hex(6), text)][-MOST_NOTICES:])
            self.save(now)

    def noted(self, notice_id: str, now: float) -> None:
        """The hub has saved this notice, so the node can forget it."""
        if notice_id in self.waiting:
            self.waiting = {other: text for other, text in self.waiting.items() if other != notice_id}
            self.save(now)

    def save(self, now: float) -> None:
        try:
            write_whole(self._path, msgspec.json.encode(self.waiting))
        except OSError:
            self.due_at = now + RETRY_S
        else:
            self.due_at = math.inf
