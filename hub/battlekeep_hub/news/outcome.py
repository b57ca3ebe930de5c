"""How the last use of an output or a webhook went."""

from typing import Literal

import msgspec

from battlekeep_hub.games.contract import Json


class Outcome(msgspec.Struct, frozen=True):
    result: Literal["waiting", "ok", "failed"]
    text: str
    """Any screen may read this, so it never holds a part of a URL or of a reply."""
    at: float

    def as_json(self, now: float) -> Json:
        return {"result": self.result, "text": self.text, "ago_s": round(max(0.0, now - self.at), 1)}
