"""Rules 1 to 3 of the referee. docs/playing.md gives them in a parent's words.

1. Who falls is down.
2. Who is put straight back stands again.
3. Who is put back later is asked about.

A figure's verdict is worked out afresh from his sensors' changes, in the order in which they happened. So an event that
arrives late needs no code of its own.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, Self

from msgspec.structs import replace

from battlekeep_hub.games.play_clock import Period
from battlekeep_hub.games.playset.pieces import Army, Playset
from battlekeep_hub.games.sensors.doubts import PULL_MS, Doubt, doubt_about
from battlekeep_hub.games.sensors.sensor import Change, Sensor, Sensors, Stored
from battlekeep_hub.games.sensors.times import ON_ITS_WAY_MS, Times


class Fall(Stored, frozen=True):
    at: int
    doubt: Doubt | None = None

    @property
    def unplugged(self) -> bool:
        return self.doubt in ("cable", "packed-away")

    @property
    def timed(self) -> bool:
        return self.doubt not in ("untimed", "packed-away")


class Verdict(Stored, frozen=True):
    """What the referee believes of one figure. With no field given, he surely stands."""

    falls: tuple[Fall, ...] = ()
    """The falls that count. There are several only if his target was set again too late, and went off again."""
    forgiven: Fall | None = None
    """A fall after which he was put straight back, though a ball may have hit him all the same."""
    put_back_late: bool = False
    asked: bool = False
    said_at: int = -1
    """When a player last said whether he stands. Nothing that happened before then can change that."""
    due_at: int | None = None
    """When this verdict will change, if nothing else happens."""

    @property
    def down(self) -> bool:
        return bool(self.falls)

    @property
    def unsure(self) -> bool:
        return self.put_back_late if self.down else self.forgiven is not None

    @property
    def came_back_up(self) -> bool:
        """Whether he is unsure, or is a casualty who has only just been put back."""
        return self.unsure or (self.down and self.due_at is not None)

    @property
    def unplugged(self) -> bool:
        return self.down and self.falls[-1].unplugged and not self.confirmed

    @property
    def confirmed(self) -> bool:
        """Whether he is down on a player's word."""
        return self.down and self.said_at >= self.falls[-1].at

    def fall_at(self, at: int) -> Fall | None:
        return next((fall for fall in self.falls if fall.at == at), None)

    def said(self, down: bool, at: int) -> Self:
        """The verdict after a player's tap or answer."""
        return type(self)(self.falls or (Fall(at),) if down else (), said_at=at)


STANDING = Verdict()
Verdicts = Mapping[str, Verdict]


class Evidence(NamedTuple):
    """All that verdicts are worked out from."""

    playset: Playset
    times: Times
    sensors: Sensors
    now: int
    in_play: Callable[[int], bool]
    """Whether a fall at that time can be a hit."""
    over: Sequence[Period]
    """When the game had a result. Tidying up changes nothing, even if Undo then takes the result back."""
    may_move: Callable[[Army, int], bool] = lambda army, at: False
    """Whether that army's walkers may have been taking their steps at that time."""


class Lie(NamedTuple):
    """One time that a figure was off his feet."""

    sensor: Sensor
    fell: Change
    rose: Change | None = None


def changed_verdicts(verdicts: Verdicts, evidence: Evidence, since: int) -> dict[str, Verdict]:
    """The verdicts that are no longer true, now that time has passed and something new is known from `since` on."""
    since -= evidence.times.bump_ms
    stirred = {f for s in evidence.sensors.values() if s.changes and s.changes[-1].at >= since for f in s.figures}
    changed = {}
    for figure, before in verdicts.items():
        may_have_changed = figure in stirred or before.due_at is not None
        if may_have_changed and (after := _judge(figure, before, evidence, since)) != before:
            changed[figure] = after
    return changed


def _judge(figure: str, before: Verdict, evidence: Evidence, since: int) -> Verdict:
    sensors = [sensor for sensor in evidence.sensors.values() if figure in sensor.figures]
    if _is_final(before, sensors):
        return replace(before, due_at=None)
    times, piece = evidence.times, evidence.playset.figures[figure]
    lies = _lies(sensors, _judge_from(sensors, before, since, times), before.said_at, evidence)
    # `fall` is the one that he has not yet been put back from. It can span several lies.
    verdict, fall = Verdict(said_at=before.said_at), None
    for (sensor, fell, rose), next_lie in zip_longest(lies, lies[1:]):
        if fall is None and piece.walks and verdict.down:
            fall = verdict.falls[0]  # A casualty who falls again is being carried off.
        elif fall is None:
            being_moved = piece.walks and evidence.may_move(piece.side, fell.at)
            moved_by = fell.at + times.being_moved_ms
            if being_moved and rose and rose.at <= moved_by:
                continue
            if being_moved and not rose and evidence.now < moved_by + ON_ITS_WAY_MS:
                return replace(verdict, due_at=moved_by + ON_ITS_WAY_MS)
            doubt = doubt_about(sensor, fell, evidence.sensors, evidence.playset, times)
            fall = Fall(fell.at, doubt or ("being-moved" if being_moved else None))

        if not rose or (not piece.walks and _sprang_back(figure, fall, rose, evidence)):
            return _down(verdict, fall)
        lasted_at = rose.at + times.stays_set_ms
        if fall.unplugged:
            fall = None  # He is plugged in again, and that is all.
        elif next_lie and next_lie.fell.at < lasted_at:
            pass  # He did not stay up, so his next lie is part of the same fall.
        elif evidence.now < lasted_at + ON_ITS_WAY_MS:
            return replace(_down(verdict, fall), due_at=lasted_at + ON_ITS_WAY_MS)
        else:
            verdict, fall = _put_back(verdict, fall, rose, piece.walks, times), None
    return verdict


def _is_final(verdict: Verdict, sensors: list[Sensor]) -> bool:
    """A player's word is final. So is a fall that no sensor remembers, as when its input has been renamed."""
    if not verdict.down:
        return False
    fell_at = verdict.falls[0].at
    return verdict.confirmed or not any(sensor.between(fell_at, fell_at) for sensor in sensors)


def _down(verdict: Verdict, fall: Fall) -> Verdict:
    """Rule 1."""
    if fall in verdict.falls:
        return replace(verdict, asked=False)
    return replace(verdict, falls=(*verdict.falls, fall), put_back_late=False, asked=False)


def _sprang_back(figure: str, fall: Fall, rose: Change, evidence: Evidence) -> bool:
    """A single target may set itself again. Several that do so at once are on a loose plug."""
    if fall.doubt not in (None, "hand") or not rose.timed or rose.at - fall.at > evidence.times.spring_back_ms:
        return False
    others = (sensor for sensor in evidence.sensors.values() if sensor.cable and figure not in sensor.figures)
    return not any(each.to == "set" for other in others for each in other.between(rose.at - PULL_MS, rose.at + PULL_MS))


def _put_back(verdict: Verdict, fall: Fall, rose: Change, walks: bool, times: Times) -> Verdict:
    """Rules 2 and 3. If his fall was timed and his rising was not, nobody knows how long he lay, so he is unsure."""
    quick_ms = times.walker_put_back_ms if walks else times.put_back_ms
    straight_ms, ask_ms = (times.slow_put_back_ms, times.slow_ask_ms) if fall.doubt else (quick_ms, times.ask_ms)
    lay_ms = rose.at - fall.at if rose.timed or not fall.timed else None
    if lay_ms is not None and lay_ms <= straight_ms:
        # A walker who lay for long may have been carried off, and stood beside the board.
        is_sure = fall.doubt and not (walks and lay_ms > quick_ms)
        return verdict if is_sure else replace(verdict, forgiven=fall)
    return replace(_down(verdict, fall), put_back_late=True, asked=lay_ms is not None and lay_ms <= ask_ms)


def _judge_from(sensors: list[Sensor], before: Verdict, since: int, times: Times) -> int:
    """A time at which he had been standing for a while, and before which nothing matters any more.

    Older lies came to nothing, like a walker's steps. Leaving them out keeps a long game as quick as a short one.
    """
    first = min([since, *(fall.at for fall in (*before.falls, before.forgiven) if fall)])
    while True:
        earlier = [change for sensor in sensors if (change := sensor.change_before(first - 1))]
        unsettled = [each.at for each in earlier if each.to == "hit" or first < each.at + times.stays_set_ms]
        if not unsettled:
            return first
        first = min(unsettled)


def _lies(sensors: list[Sensor], first: int, said_at: int, evidence: Evidence) -> list[Lie]:
    """He lies from when any of his sensors reports a hit in play, until all of them are set again."""
    lies: list[Lie] = []
    last = {sensor.key: change.to for sensor in sensors if (change := sensor.change_before(first - 1))}
    changes = [(change, sensor) for sensor in sensors for change in sensor.between(first, evidence.now)]
    for change, sensor in sorted(changes, key=lambda pair: pair[0].at):
        was = last.get(sensor.key)
        if change.to == "hit" and (was == "unready" or (was == "hit" and not change.timed)):
            continue
        last[sensor.key] = "set" if sensor.struck and change.to == "hit" else change.to
        if change.at <= said_at or any(began < change.at <= ended for began, ended in evidence.over):
            continue
        is_lying = bool(lies) and not lies[-1].rose
        if change.to == "hit" and not is_lying and evidence.in_play(change.at):
            lies.append(Lie(sensor, change))
        elif is_lying and was == "hit" and "hit" not in last.values():
            lies[-1] = lies[-1]._replace(rose=change)
    return lies
