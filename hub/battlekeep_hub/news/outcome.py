"""How the last use of an output or a webhook went."""

from typing import Literal

import msgspec

from battlekeep_hub.games.contract import Json


class Outcome(msgspec.Struct, frozen=True):
    result: Literal["waiting", "ok", "failed"]
    text: str
    """The Sensors page shows this, so it never quotes a URL or a reply, which may hold a secret."""
    at: float

    def as_json(self, now: float) -> Json:
        return {"result": self.result, "text": self.text, "ago_s": round(max(0.0, now - self.at), 1)}
