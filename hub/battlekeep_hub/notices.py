"""What the players must be told about something lost. A notice stays until one of them dismisses it."""

import logging
import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from battlekeep_common.system.files import set_aside, write_whole
from battlekeep_hub.games.contract import Json
from battlekeep_hub.language.text import Text, as_text, from_stored, to_stored, tr

log = logging.getLogger(__name__)

FILE_NAME = "notices"
KEYS_REMEMBERED = 500
MOST_NOTICES = 20
MAX_NODE_TEXT = 400


def node_says(node: str, text: str) -> Text:
    """A node writes English, and knows no other language."""
    return tr("Node {node}: {report}", node=node, report=text)


class Notice(msgspec.Struct, frozen=True):
    id: str
    code: str
    text: Text


class Saved(msgspec.Struct):
    standing: list[Notice] = []
    keys: list[str] = []


class Notices:
    """They are not in the journal, which may be the file that is damaged. Use this on the hub's loop only."""

    def __init__(self, data: Path) -> None:
        self._path = data / FILE_NAME
        self._saved, self._is_on_disk = Saved(), True
        try:
            # Battlekeep 0.1 wrote two numbers before the JSON.
            _, brace, rest = self._path.read_bytes().partition(b"{")
            self._saved = msgspec.json.decode(brace + rest, type=Saved, dec_hook=from_stored)
        except FileNotFoundError:
            pass
        except (OSError, UnicodeError, msgspec.DecodeError):
            with suppress(OSError):
                set_aside(self._path)
            self.add("damaged", tr("The hub's saved warnings were damaged, so one may be missing. Check the score."))

    def add(self, code: str, text: str, *, key: str | None = None) -> bool:
        """Returns whether it is on the disk. If not, it is still shown, and `save` tries again.

        No text is shown twice. A notice with a `key` is not added again, even after it was dismissed.
        """
        saved = self._saved
        if key is None or key not in saved.keys:
            if key is not None:
                saved.keys = [*saved.keys, key][-KEYS_REMEMBERED:]
                self._is_on_disk = False
            if not any(notice.text == text for notice in saved.standing):
                log.warning("%s", text)
                saved.standing = [*saved.standing, Notice(secrets.token_hex(6), code, as_text(text))][-MOST_NOTICES:]
                self._is_on_disk = False
        return self.save()

    def add_from_node(self, node: str, texts: Mapping[str, str]) -> Iterator[str]:
        """Yields the id of each notice that is saved, so that its node can forget it.

        Nodes may fill only half the list, to leave room for the hub's own notices. They send the rest again later.
        """
        for notice_id, text in texts.items():
            key = f"node:{node}/{notice_id}"
            has_room = key in self._saved.keys or len(self._saved.standing) < MOST_NOTICES // 2
            if has_room and self.add("node-damaged", node_says(node, text[:MAX_NODE_TEXT]), key=key):
                yield notice_id

    def dismiss(self, notice_id: str | None = None) -> None:
        """With no id, dismisses every notice."""
        left = [notice for notice in self._saved.standing if notice_id not in (None, notice.id)]
        if left != self._saved.standing:
            self._saved.standing, self._is_on_disk = left, False
            self.save()

    def save(self) -> bool:
        """Writes only if something has changed. Returns whether all is on the disk."""
        if not self._is_on_disk:
            try:
                write_whole(self._path, msgspec.json.encode(self._saved, enc_hook=to_stored))
            except OSError:
                return False
            self._is_on_disk = True
        return True

    def view(self) -> list[Json]:
        """Their part of the state's `problems`."""
        return [{"code": notice.code, "text": notice.text, "notice": notice.id} for notice in self._saved.standing]
