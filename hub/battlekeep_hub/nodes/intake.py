"""Works out what a node's event is: whether it is new, when it happened, and which input it belongs to."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from battlekeep_common.protocol.messages import Event, Status
from battlekeep_hub.decider import Decider, HeardEvent
from battlekeep_hub.journal.schema import Damaged, NotSaved
from battlekeep_hub.journal.writer import Journal
from battlekeep_hub.nodes.built import BuiltInputs
from battlekeep_hub.nodes.former_inputs import FormerInputs, Known, Wired
from battlekeep_hub.nodes.malformed import quoted
from battlekeep_hub.nodes.mistakes import Mistake, Mistakes
from battlekeep_hub.nodes.presence import Presence
from battlekeep_hub.nodes.repeats import Repeats
from battlekeep_hub.nodes.roster import Roster
from battlekeep_hub.notices import Notices

MOST_UNKNOWN_INPUTS = 4
NEW_BOOT_EACH_TIME = "Make its firmware choose a new `boot` at each start, from a true source of random numbers."


class Intake:
    """Use it on the hub's loop only. It belongs to one opening of the journal."""

    def __init__(
        self, journal: Journal, decider: Decider, roster: Roster, mistakes: Mistakes, notices: Notices
    ) -> None:
        self._decider, self._roster, self._mistakes, self._notices = decider, roster, mistakes, notices
        self._repeats = Repeats(journal, decider.timeline)
        self._former = FormerInputs(journal)
        self._journal = journal
        roster.built = BuiltInputs(journal.meta("built"))
        self.rewire()

    def rewire(self) -> None:
        """Call this after the roster's wiring has changed."""
        self._former.rewire(self._roster.wiring, self._decider.timeline.now())

    def before_status(self, node: str, status: Status, arrived_at: float) -> None:
        if not (status.online and (presence := self._roster.nodes.get(node))):
            return
        self._repeats.look_for_reset(node, status, presence, arrived_at)
        # A node that takes its wiring from the hub has other inputs for a moment, whenever that changes.
        if node in self._roster.table.external or status.config is msgspec.UNSET:
            self._check_inputs(node, status)

    def mark_built(self, node: str, names: Iterable[str]) -> None:
        if self._roster.mark_built(node, names):
            # If the disk is full, this is saved with the next write that succeeds.
            with suppress(Damaged, NotSaved):
                self._journal.write_meta("built", self._roster.built.as_json())

    def hear(self, node: str, event: Event, arrived_at: float) -> HeardEvent | None:
        """None for a copy of an event that is already saved. May raise Damaged or NotSaved."""
        presence = self._roster.nodes.get(node) or Presence()
        what, key = self._repeats.judge(node, event, presence, arrived_at)
        if what == "doubtful":
            text = f"Event {event.seq} came again, and was taken for a copy. Was the board reset in between?"
            self._mistakes.add(node, Mistake("doubtful copy", "boot", f"{text} {NEW_BOOT_EACH_TIME}"))
        if what in ("copy", "doubtful"):
            return None
        if what == "after-reset":
            self._name_same_boot(node, event)
        happened_at = presence.happened_at(event, arrived_at)
        if spec := self._roster.wiring.get(node, {}).get(event.input):
            self.mark_built(node, [event.input])
            is_latest = presence.is_latest(event, happened_at)
            return HeardEvent(key, node, event, happened_at, is_latest, (node, event.input, spec))
        stand_in = self._stand_in(node, event, self._decider.timeline.from_clock(happened_at))
        return HeardEvent(key, node, event, happened_at, False, stand_in)

    def after_save(self, node: str, event: Event, is_latest: bool, arrived_at: float) -> None:
        if event.input in self._roster.wiring.get(node, ()):
            self._roster.nodes[node].record_event(event, is_latest, arrived_at)

    def _check_inputs(self, node: str, status: Status) -> None:
        wired = self._roster.wiring[node]
        if status.inputs:
            for name in [name for name in status.inputs if name not in wired][:MOST_UNKNOWN_INPUTS]:
                self._name_unknown_input(node, name, "A status", "inputs")
        elif status.config is None:
            text = "It asks for its wiring, as `battlekeep node` does, but the table file says `external = true`. "
            remedy = "If it is a Pi, take that line out, and give each input its pin."
            self._mistakes.add(node, Mistake("not external", "config", text + remedy))
        elif wired:
            text = 'A status has no `"inputs"`. Hits still count, but the tablet cannot tell which targets are set.'
            self._mistakes.add(node, Mistake("no inputs", "inputs", text))

    def _name_unknown_input(self, node: str, name: str, message: str, field: str) -> None:
        names = ", ".join(self._roster.wiring.get(node, ())) or "none"
        text = f"{message} names the input {quoted(name)}. For this node, the table file has: {names}."
        self._mistakes.add(node, Mistake(f"unknown input {name}", field, text))

    def _name_same_boot(self, node: str, event: Event) -> None:
        self._notices.add(
            "same-boot",
            f"Node {node} uses the same `boot` after a reset. Its hits still count, but one could be taken for "
            f"a copy and lost. {NEW_BOOT_EACH_TIME}",
            key=f"same-boot:{node}/{event.boot}/{self._decider.game.row.id if self._decider.game else 0}",
        )
        text = f"It was reset, but has the same `boot` as before, {quoted(event.boot)}, and counts from 1 again."
        self._mistakes.add(node, Mistake("same boot", "boot", f"{text} {NEW_BOOT_EACH_TIME}"))

    def _stand_in(self, node: str, event: Event, happened_at: int | None) -> Wired | None:
        """The input to judge an event by, when the table file has none of its name. Tells of a hit that is lost."""
        former = self._former.find(node, event.input)
        wired = self._what_became_of(former, happened_at) if former else None
        if wired is None or node in self._roster.table.external:
            self._name_unknown_input(node, event.input, "An event", "input")
        could_score = event.kind == "hit" and (former is None or former.spec.figures)
        if wired is None and could_score and (game_id := self._game_in_play(happened_at)) is not None:
            self._notices.add(
                "lost-hit",
                f"A hit on {quoted(event.input)} of node {quoted(node)} did not count, because the table file has no "
                "such input. If a figure fell, tap him. If the input has a new name, give it the same on the node.",
                key=f"lost-hit:{game_id}/{node}/{event.input}/{self._decider.timeline.now() // 60_000}",
            )
        return wired

    def _what_became_of(self, former: Known, happened_at: int | None) -> Wired | None:
        if not former.spec.enabled:
            return Wired(former.node, former.input, former.spec)
        if successor := self._former.successor(former):
            return successor
        was_still_wired = happened_at is None or former.left_at is None or happened_at <= former.left_at
        return Wired(former.node, former.input, former.spec) if was_still_wired else None

    def _game_in_play(self, happened_at: int | None) -> int | None:
        """The id of a game with sensors that a hit at that time could have changed."""
        game = self._decider.game
        if game is None or (happened_at is not None and happened_at < game.row.at):
            return None
        view = msgspec.json.decode(game.view)
        return game.row.id if "checklist" in view and view["phase"] not in ("setup", "over") else None
