"""Tells a tap that was made on the game as it stands from one that was made before somebody else's."""

import secrets
from contextlib import suppress
from typing import Self

import msgspec

from battlekeep_hub.games.contract import Json, Malformed, Refusal
from battlekeep_hub.journal.replay import CurrentGame
from battlekeep_hub.language.text import tr


class Moment(msgspec.Struct, frozen=True):
    """The stretch of play from one player's action, or one passing of the turn, to the next.

    It is saved with the journal entry that begins it, so a restart does not end it.
    """

    seen: str
    """Its name, which a tap sends back. It is random, because a counter would repeat after a backup is restored."""
    last_tap: str | int | None = None
    """The `id` of the request that began it. By this a tablet tells its own taps from another's."""

    @classmethod
    def begin(cls, request_id: str | int | None = None) -> Self:
        return cls(secrets.token_hex(8), request_id)

    @classmethod
    def load(cls, stored: str, game: CurrentGame | None) -> Self:
        with suppress(msgspec.MsgspecError):
            return msgspec.json.decode(stored, type=cls)
        # None is stored yet. This name lasts until the first action, and is the same at every start.
        return cls(f"{game.row.id}-{game.row.started}" if game else "")

    def check(self, request: Json) -> None:
        """Refuses a request that was made in another moment. A request without `seen` is always accepted."""
        seen = request.get("seen")
        if seen is not None and not isinstance(seen, str):
            raise Malformed("`seen` must be the text that the state's `game.seen` held.")
        if seen not in (None, self.seen):
            raise Refusal("stale", tr("Somebody else was quicker, so that tap did not count. Look again!"))

    def added_to(self, view: msgspec.Raw) -> msgspec.Raw:
        """A game's view with this moment's fields. Both are JSON objects, so the view need not be encoded again."""
        return msgspec.Raw(msgspec.json.encode(self)[:-1] + b"," + bytes(view)[1:])
