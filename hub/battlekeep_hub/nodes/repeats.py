"""Tells a copy of a saved event from a new event with the same `boot` and `seq`.

A board that makes the same `boot` after each reset counts from 1 again. A copy must never score twice, and many boards
give every copy the same age, so time alone proves nothing. docs/mqtt.md lists what does.
"""

from contextlib import suppress
from typing import Literal, NamedTuple

import msgspec

from battlekeep_common.protocol.messages import Event, Status
from battlekeep_hub.decider import Timeline
from battlekeep_hub.journal.schema import Damaged, NotSaved, event_key, to_json
from battlekeep_hub.journal.writer import Journal
from battlekeep_hub.nodes.lag import JITTER_S, WRAP_MS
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
    """`doubtful`: it came long after its namesake, and nothing shows whether the board was reset in between."""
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
    clock_has_restarted: bool = False
    is_from_before_reset: bool = False

    def is_word_for_word(self, event: Event) -> bool:
        return self.sent_ms is not None and (self.sent_ms, self.age_ms) == (event.sent_ms, event.age_ms)

    def is_same_moment(self, event: Event) -> bool | None:
        """By the node's own clock. None if either gives no time."""
        if self.sent_ms is None or self.age_ms is None or event.age_ms is None:
            return None
        if not isinstance(event.sent_ms, int | float):
            return None
        return abs(_unwrapped(event.sent_ms - event.age_ms - (self.sent_ms - self.age_ms))) <= SAME_MOMENT_MS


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
        if event.seq <= STAMPED_SEQS and verdict.what != "copy":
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
        stamps = [stamp for stamp in record.stamps.values() if not stamp.is_from_before_reset]
        has_restarted = presence.clock_has_restarted(status, arrived_at)
        if presence.lag_meter.lag_s(status, arrived_at) is None:
            # The hub's machine has rebooted, as when the whole table was switched off.
            has_restarted = any(_clock_is_behind(status, stamp) for stamp in stamps)
        highest_seq = max((stamp.seq for stamp in stamps), default=0)
        has_fallen = presence.seq_has_fallen(status, highest_seq, has_restarted, arrived_at)
        if not (has_fallen or has_restarted):
            return
        before = to_json(self._records)
        with suppress(Damaged, NotSaved):
            for stamp in stamps:
                stamp.clock_has_restarted = True
            if has_fallen:
                record.stamps.clear()
            if has_fallen or not isinstance(status.seq, int):
                self._note_reset(node, status, presence)
            if (after := to_json(self._records)) != before:
                self._journal.write_meta("boots", after)

    def _compare(self, node: str, event: Event, key: str, presence: Presence, arrived_at: float) -> Verdict:
        record, namesakes = self._record(node, event.boot), self._namesakes(key)
        latest = namesakes[0]
        next_key = f"{key}#{int(latest.key[len(key) + 1 :] or 0) + 1:09}"
        alike = next((each for each in namesakes if (each.input, each.kind) == (event.input, event.kind)), None)
        reset_is_known = latest.id <= record.reset_after
        if alike:
            stamp = record.stamps.get(alike.key)
            lag_s = presence.lag_meter.lag_s(event, arrived_at) or 0
            if stamp and stamp.is_word_for_word(event):
                return Verdict("copy", key)
            if reset_is_known:
                is_new = self._happened_after(alike.at, event, arrived_at - lag_s)
            elif stamp and stamp.is_same_moment(event):
                is_new = False
            elif _clock_shows_reset(event, record.stamps.get(latest.key), presence, arrived_at):
                is_new = self._happened_after(alike.at, event, arrived_at)
            elif alike is not latest:
                is_new = self._happened_after(latest.at + QUICKEST_RESET_MS, event, arrived_at)
            elif self._is_too_late_for_a_copy(event, alike, arrived_at):
                return Verdict("doubtful", next_key)
            else:
                is_new = False
            if not is_new:
                return Verdict("copy", key)
        if not reset_is_known:
            self._note_reset(node, event, presence)
        return Verdict("after-reset", next_key)

    def _happened_after(self, at: int, event: Event, sent_at: float) -> bool:
        """True too if its time is unknown. The players are then asked whether it counts."""
        happened_at = None if event.age_ms is None else self._timeline.from_clock(sent_at - event.age_ms / 1000)
        return happened_at is None or happened_at > at

    def _is_too_late_for_a_copy(self, event: Event, saved: Namesake, arrived_at: float) -> bool:
        if event.clock or event.age_ms is None:
            return False
        last_copy_at = self._last_copy_at.pop(saved.key, saved.at)
        self._last_copy_at[saved.key] = self._timeline.now()
        _trim(self._last_copy_at, 256)
        happened_at = self._timeline.from_clock(arrived_at - event.age_ms / 1000)
        return happened_at is not None and happened_at > last_copy_at + LATEST_COPY_MS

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


def _clock_shows_reset(event: Event, stamp: Stamp | None, presence: Presence, arrived_at: float) -> bool:
    """Whether it happened at another moment than the stamped event, by a clock that has started again since."""
    if stamp is None or stamp.is_same_moment(event) is not False:
        return False
    meter = presence.lag_meter
    if stamp.clock_has_restarted or _clock_is_behind(event, stamp) or meter.has_restarted(event, arrived_at, True):
        return True
    # A copy with a true age names the same moment, and a copy from a board that gives none has the same age.
    lag_s = meter.lag_s(event, arrived_at)
    return event.age_ms != stamp.age_ms and (lag_s is None or lag_s > JITTER_S)


def _clock_is_behind(message: Event | Status, stamp: Stamp) -> bool:
    if stamp.sent_ms is None or not isinstance(message.sent_ms, int | float):
        return False
    return (message.clock or None) != stamp.clock or _unwrapped(message.sent_ms - stamp.sent_ms) < 0


def _unwrapped(difference_ms: float) -> float:
    return (difference_ms + WRAP_MS / 2) % WRAP_MS - WRAP_MS / 2


def _trim(oldest_first: dict[str, Stamp] | dict[str, BootRecord] | dict[str, int], most: int) -> None:
    if len(oldest_first) > most:
        del oldest_first[next(iter(oldest_first))]
