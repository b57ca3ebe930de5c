"""Remembers the inputs that have left the table file, since a node may still hold a hit under such a name."""

from contextlib import suppress
from typing import NamedTuple

import msgspec

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.journal.schema import to_json
from battlekeep_hub.journal.writer import Journal
from battlekeep_hub.table.model import Inputs

FORMER_INPUTS_KEPT = 100


class Known(msgspec.Struct, frozen=True, array_like=True):
    node: str
    input: str
    spec: InputSpec
    left_at: int | None = None
    """When the hub found it gone from the table file, on the timeline."""


class Wired(NamedTuple):
    node: str
    input: str
    spec: InputSpec


class FormerInputs:
    """The present inputs are saved too, because the file may be edited while the hub is off."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._known: list[Known] = []
        with suppress(msgspec.MsgspecError):
            self._known = msgspec.json.decode(journal.meta("inputs"), type=list[Known])

    def rewire(self, wiring: dict[str, Inputs], now: int) -> None:
        former = [
            known if known.left_at is not None else msgspec.structs.replace(known, left_at=now)
            for known in self._known
            if known.input not in wiring.get(known.node, {})
        ]
        present = [Known(node, name, spec) for node, inputs in wiring.items() for name, spec in inputs.items()]
        if (known := former[-FORMER_INPUTS_KEPT:] + present) != self._known:
            self._known = known
            self._journal.set_meta_with_next_write("inputs", to_json(known))

    def find(self, node: str, name: str) -> Known | None:
        return next((known for known in self._known if (known.node, known.input) == (node, name)), None)

    def stand_in_for(self, node: str, name: str, happened_at: int | None) -> Wired | None:
        """The input to judge an event by, when the table file has none of its name. None if it cannot be judged."""
        former = self.find(node, name)
        if former is None:
            return None
        if former.spec.enabled and (successor := self._successor(former)):
            return successor
        was_still_wired = happened_at is None or former.left_at is None or happened_at <= former.left_at
        return Wired(former.node, former.input, former.spec) if was_still_wired or not former.spec.enabled else None

    def _successor(self, former: Known) -> Wired | None:
        """The present input that stands for the same thing. Of several, the one on the same node and pin."""
        same = [known for known in self._known if known.left_at is None and _job(known.spec) == _job(former.spec)]
        if not same:
            return None
        best = max(same, key=lambda k: (k.spec.pin == former.spec.pin, k.node == former.node, k.input == former.input))
        return Wired(best.node, best.input, best.spec)


def _job(spec: InputSpec) -> object:
    return set(spec.figures), spec.guards, spec.weapon, spec.button
