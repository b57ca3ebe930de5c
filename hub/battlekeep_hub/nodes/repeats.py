"""Tells a copy of a saved event from a new event with the same `boot` and `seq`.

A board that makes the same `boot` after each reset counts from 1 again. But a copy must never score twice, however late
it comes. So only what a node that keeps the contract would not send is proof of a reset. docs/mqtt.md lists it.
"""

from contextlib import suppress
from typing import Literal, NamedTuple

import msgspec

from battlekeep_common.protocol.messages import Event, Status
from battlekeep_hub.decider import Timeline
from battlekeep_hub.journal.schema import Damaged, NotSaved, event_key, to_json
from battlekeep_hub.journal.writer import Journal
from battlekeep_hub.nodes.lag import DRIFT, WRAP_MS
from battlekeep_hub.nodes.presence import Presence

BOOTS_REMEMBERED = 24
# After a reset the first events are the first to come again, so only their times are kept.
STAMPED_SEQS = 4
STAMPS_KEPT = 8
NAMESAKES_COMPARED = 8
SAME_MOMENT_MS = 250
QUICKEST_RESET_MS = 2000
# A board that waits for an acknowledgement sends far more often than this.
LATEST_COPY_MS = 60_000


class Verdict(NamedTuple):
    what: Literal["new", "copy", "after-reset", "doubtful"]
    """`doubtful`: a copy too, but with signs of a reset that fall short of proof."""
    key: str
    """What to save it under. Each later event with the same `boot` and `seq` gets a number after the first's key."""


class Namesake(NamedTuple):
    """A saved event with the same node, `boot` and `seq`."""

    id: int
    key: str
    at: int
    input: str
    kind: str


class Stamp(msgspec.Struct, array_like=True):
    """What the copy that was saved said of its time."""

    seq: int
    sent_ms: float | None
    age_ms: float | None
    clock: str | None
    is_from_before_reset: bool = False

    def has_same_reading(self, event: Event) -> bool:
        return self.sent_ms is not None and self.sent_ms == event.sent_ms

    def ms_until(self, event: Event) -> float | None:
        """From this copy's sending to that one's, by the node's clock. None if no one clock timed both."""
        if self.sent_ms is None or not isinstance(event.sent_ms, int | float) or (event.clock or None) != self.clock:
            return None
        passed_ms = event.sent_ms - self.sent_ms
        return passed_ms % WRAP_MS if passed_ms < -WRAP_MS / 2 else passed_ms

    def is_same_moment(self, event: Event) -> bool:
        passed_ms = self.ms_until(event)
        if passed_ms is None or self.age_ms is None or event.age_ms is None:
            return False
        return abs(passed_ms - (event.age_ms - self.age_ms)) <= SAME_MOMENT_MS


class BootRecord(msgspec.Struct, array_like=True):
    reset_after: int = 0
    """The journal's last entry when the board was last seen to be reset."""
    stamps: dict[str, Stamp] = {}
    """By the event's key."""


class Repeats:
    """What it knows is saved in the journal, so a restart of the hub changes no verdict."""

    def __init__(self, journal: Journal, timeline: Timeline) -> None:
        self._journal, self._timeline = journal, timeline
        self._records: dict[str, BootRecord] = {}
        self._last_copy_at: dict[str, int] = {}
        with suppress(msgspec.MsgspecError):
            self._records = msgspec.json.decode(journal.meta("boots"), type=dict[str, BootRecord])

    def judge(self, node: str, event: Event, presence: Presence, arrived_at: float) -> Verdict:
        self._load_seqs(node, event.boot, presence)
        verdict = Verdict("new", event_key(node, event.boot, event.seq))
        if self._journal.has(verdict.key):
            verdict = self._compare(node, event, verdict.key, presence, arrived_at)
        if event.seq <= STAMPED_SEQS and verdict.what in ("new", "after-reset"):
            stamps = self._record(node, event.boot).stamps
            sent_ms = event.sent_ms if isinstance(event.sent_ms, int | float) else None
            stamps[verdict.key] = Stamp(event.seq, sent_ms, event.age_ms, event.clock or None)
            _trim(stamps, STAMPS_KEPT)
            self._journal.set_meta_with_next_write("boots", to_json(self._records))
        return verdict

    def look_for_reset(self, node: str, status: Status, presence: Presence, arrived_at: float) -> None:
        """Call this before an online status is recorded."""
        self._load_seqs(node, status.boot, presence)
        record = self._records.get(f"{node}/{status.boot}") or BootRecord()
        saved_seqs = (stamp.seq for stamp in record.stamps.values() if not stamp.is_from_before_reset)
        if presence.count_has_fallen(status, max(saved_seqs, default=0), arrived_at):
            record.stamps.clear()
            with suppress(Damaged, NotSaved):
                self._note_reset(node, status, presence)
                self._journal.write_meta("boots", to_json(self._records))

    def _compare(self, node: str, event: Event, key: str, presence: Presence, arrived_at: float) -> Verdict:
        record, namesakes = self._record(node, event.boot), self._namesakes(key)
        latest = namesakes[0]
        alike = next((each for each in namesakes if (each.input, each.kind) == (event.input, event.kind)), None)
        reset_is_known = latest.id <= record.reset_after
        if alike:
            stamp = record.stamps.get(alike.key)
            if stamp and stamp.has_same_reading(event):
                return Verdict("copy", key)
            if reset_is_known:
                lag_s = presence.lag_meter.lag_s(event, arrived_at) or 0
                is_new = self._happened_after(alike.at, event, arrived_at - lag_s)
            elif stamp and stamp.is_same_moment(event):
                is_new = False
            elif self._clock_shows_reset(event, latest, record.stamps.get(latest.key), presence, arrived_at):
                is_new = True
            elif alike is not latest:
                is_new = self._happened_after(latest.at + QUICKEST_RESET_MS, event, arrived_at)
            else:
                return Verdict("doubtful" if self._is_doubtful(event, alike, presence, arrived_at) else "copy", key)
            if not is_new:
                return Verdict("copy", key)
        if not reset_is_known:
            self._note_reset(node, event, presence)
        return Verdict("after-reset", f"{key}#{int(latest.key[len(key) + 1 :] or 0) + 1:09}")

    def _clock_shows_reset(
        self, event: Event, saved: Namesake, stamp: Stamp | None, presence: Presence, arrived_at: float
    ) -> bool:
        """Whether the board's clock has started again since the saved event, and this one happened after that."""
        if presence.status and presence.status.boot != event.boot:
            return False
        passed_ms, now = stamp.ms_until(event) if stamp else None, self._timeline.from_clock(arrived_at)
        if passed_ms is None or event.age_ms is None or now is None:
            return False
        since_ms = now - saved.at
        has_lost_time = passed_ms < since_ms * (1 - DRIFT) - QUICKEST_RESET_MS
        # A copy that the network held up seems to have lost time too, but it reads more than the one before it.
        is_no_stall = passed_ms < 0 or presence.lag_meter.is_on_time(event, arrived_at)
        return has_lost_time and is_no_stall and event.age_ms < max(since_ms / 2, since_ms - QUICKEST_RESET_MS)

    def _happened_after(self, at: int, event: Event, sent_at: float) -> bool:
        """True too if its time is unknown. The players are then asked whether it counts."""
        happened_at = None if event.age_ms is None else self._timeline.from_clock(sent_at - event.age_ms / 1000)
        return happened_at is None or happened_at > at

    def _is_doubtful(self, event: Event, saved: Namesake, presence: Presence, arrived_at: float) -> bool:
        if event.clock or event.age_ms is None:
            return False
        last_copy_at = self._last_copy_at.pop(saved.key, saved.at)
        self._last_copy_at[saved.key] = self._timeline.now()
        _trim(self._last_copy_at, 256)
        return presence.count_is_low(event.boot) or self._happened_after(
            last_copy_at + LATEST_COPY_MS, event, arrived_at
        )

    def _note_reset(self, node: str, message: Event | Status, presence: Presence) -> None:
        record = self._record(node, message.boot)
        record.reset_after, _ = self._journal.last_entry()
        for stamp in record.stamps.values():
            stamp.is_from_before_reset = True
        self._journal.set_meta_with_next_write("boots", to_json(self._records))
        presence.begin_again(message)

    def _record(self, node: str, boot: str) -> BootRecord:
        name = f"{node}/{boot}"
        record = self._records.pop(name, BootRecord())
        self._records[name] = record
        _trim(self._records, BOOTS_REMEMBERED)
        return record

    def _namesakes(self, key: str) -> list[Namesake]:
        """Newest first."""
        with self._journal.reading() as db:
            rows = db.execute(
                "SELECT id, key, at, json_extract(input, '$.input'), json_extract(input, '$.kind') FROM entries"
                " WHERE key >= ?1 AND key < ?1 || '$' AND instr(substr(key, length(?1) + 1), '/') = 0"
                " ORDER BY key DESC LIMIT ?2",
                (key, NAMESAKES_COMPARED),
            )
            return [Namesake(*row) for row in rows]

    def _load_seqs(self, node: str, boot: str, presence: Presence) -> None:
        """Tell `presence` of that boot's events since its last reset, among the journal's last 500 entries."""
        if presence.knows_seqs_of(boot):
            return
        record = self._records.get(f"{node}/{boot}") or BootRecord()
        with suppress(Damaged, NotSaved), self._journal.reading() as db:
            rows = db.execute(
                "SELECT substr(key, length(?1) + 1), json_extract(input, '$.input') FROM entries"
                " WHERE id > max(?2, (SELECT max(id) - 500 FROM entries)) AND substr(key, 1, length(?1)) = ?1",
                (event_key(node, boot, ""), record.reset_after),
            )
            seqs = ((name, rest.partition("#")[0]) for rest, name in rows)
            presence.load_seqs(boot, [(name, int(seq)) for name, seq in seqs if seq.isdecimal()])


def _trim(oldest_first: dict[str, Stamp] | dict[str, BootRecord] | dict[str, int], most: int) -> None:
    if len(oldest_first) > most:
        del oldest_first[next(iter(oldest_first))]
