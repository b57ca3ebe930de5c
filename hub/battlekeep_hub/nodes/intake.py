"""Hears the nodes. For an event, works out whether it is new, when it happened, and which input it belongs to."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import msgspec

from battlekeep_common.protocol.messages import Event, Status
from battlekeep_common.system.clock import Clock
from battlekeep_hub.journal.schema import Damaged, NotSaved, event_key, to_json
from battlekeep_hub.language.text import tr
from battlekeep_hub.nodes import repeats
from battlekeep_hub.nodes.built import BuiltInputs
from battlekeep_hub.nodes.former_inputs import FormerInputs, Wired
from battlekeep_hub.nodes.notes import NodeNote, load_notes
from battlekeep_hub.nodes.presence import Presence
from battlekeep_hub.nodes.roster import Roster
from battlekeep_hub.notices import Notices
from battlekeep_hub.store import Store


class HeardEvent(NamedTuple):
    """A sensor event that the journal does not have yet."""

    key: str
    node: str
    event: Event
    happened_at: float | None
    """By the hub's clock."""
    is_latest: bool
    """False if the hub already knows a newer level of its input."""
    judged_as: Wired | None
    """Its input, which may have been renamed since. None if the table file never had it."""


class Intake:
    """Use it on the hub's loop only, and make a new one whenever the journal is opened."""

    def __init__(self, store: Store, roster: Roster, notices: Notices, clock: Clock) -> None:
        self._store, self._roster, self._notices, self._clock = store, roster, notices, clock
        self._journal, self._timeline = store.journal, store.timeline
        self._former = FormerInputs(self._journal)
        self.node_notes = load_notes(self._journal.meta("node_notes"))
        """It is replaced and never changed, so any thread may read it."""
        roster.built = BuiltInputs(self._journal.meta("built"))
        roster.load_baselines(self._journal.meta("baselines"), clock.boot_id)
        self.rewire()

    def rewire(self) -> None:
        """Call this after the roster's wiring has changed."""
        self._former.rewire(self._roster.wiring, self._timeline.now())

    def hear_status(self, node: str, status: Status, arrived_at: float) -> None:
        self._roster.record_status(node, status, arrived_at)
        self._journal.set_meta_with_next_write("baselines", self._roster.baselines(self._clock.boot_id))
        self._mark_built(node, (name for name, level in (status.inputs or {}).items() if level == "set"))
        if status.online and node in self._roster.wiring:
            self._take_note(node, status)

    def hear_event(self, node: str, event: Event, arrived_at: float) -> HeardEvent | None:
        """None for a copy of an event that is already saved. May raise Damaged or NotSaved."""
        journal, presence = self._journal, self._roster.nodes.get(node) or Presence()
        if not presence.knows_seqs_of(event.boot):
            presence.load_seqs(event.boot, repeats.recent_seqs(journal, node, event.boot))
        happened_at = presence.happened_at(event, arrived_at)
        on_timeline = self._timeline.from_clock(happened_at)
        key = event_key(node, event.boot, event.seq)
        if journal.has(key):
            if repeats.is_copy(journal, node, event, on_timeline):
                return None
            # Its board has started counting again. Keys are unique, so this one gets a number too.
            presence.forget_seqs(event.boot)
            key = f"{key}#{self._store.last_entry_id + 1}"
        if spec := self._roster.wiring.get(node, {}).get(event.input):
            self._mark_built(node, [event.input])
            is_latest = presence.is_latest(event, happened_at)
            return HeardEvent(key, node, event, happened_at, is_latest, Wired(node, event.input, spec))
        stand_in = self._former.stand_in_for(node, event.input, on_timeline)
        if stand_in is None:
            self._tell_if_a_hit_is_lost(node, event, on_timeline)
        return HeardEvent(key, node, event, happened_at, False, stand_in)

    def _take_note(self, node: str, status: Status) -> None:
        before = self.node_notes.get(node, NodeNote())
        if (note := before.after(status, self._roster.wiring[node])) != before:
            self.node_notes = self.node_notes | {node: note}
            self._journal.set_meta_with_next_write("node_notes", to_json(self.node_notes))
            if note.extremes != before.extremes:
                with suppress(Damaged, NotSaved):
                    self._journal.write_meta("node_notes", to_json(self.node_notes))

    def _mark_built(self, node: str, names: Iterable[str]) -> None:
        if self._roster.mark_built(node, names):
            # If the disk is full, this is saved with the next write that succeeds.
            with suppress(Damaged, NotSaved):
                self._journal.write_meta("built", self._roster.built.as_json())

    def _tell_if_a_hit_is_lost(self, node: str, event: Event, happened_at: int | None) -> None:
        game, former = self._store.game, self._former.find(node, event.input)
        if event.kind != "hit" or (former and not former.spec.figures) or not (game and game.rules.has_sensors):
            return
        is_from_before_the_game = happened_at is not None and happened_at < game.row.at
        if is_from_before_the_game or msgspec.json.decode(game.view)["phase"] in ("setup", "over"):
            return
        self._notices.add(
            "lost-hit",
            tr(
                "A hit on {input} of node {node} did not count, because the table file has no such input. If a "
                "figure fell, tap him. If the input has a new name, give it the same on the node.",
                input=_quoted(event.input),
                node=_quoted(node),
            ),
            # Once it is dismissed, it comes back at most once a minute.
            key=f"lost-hit:{game.row.id}/{node}/{event.input}/{self._timeline.now() // 60_000}",
        )


def _quoted(name: str) -> str:
    """A name that a node sent, made safe for a sentence and for a line of the log."""
    plain = "".join(letter if letter.isprintable() and letter != "`" else "?" for letter in name[:48])
    return f"`{plain}`"
