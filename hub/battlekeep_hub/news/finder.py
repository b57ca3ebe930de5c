"""Finds the news in a saved change, by comparing the game before it with the game after. It stores nothing."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from battlekeep_hub.decider import Change
from battlekeep_hub.games.contract import Input, Loss, SensorEvent, Tap, Tick
from battlekeep_hub.games.playset.pieces import GENERALS, NAMES
from battlekeep_hub.journal.replay import CurrentGame

EventName = Literal["start", "question", "undo", "turn", "hit", "general", "win"]


class News(msgspec.Struct, frozen=True):
    """The message that listeners and webhooks get. `game` and `kind` are None only for the Test button."""

    game: int | None
    kind: str | None
    event: str
    side: str | None
    figures: tuple[str, ...]
    text: str

    def matches(self, on: str, side: str | None) -> bool:
        return self.event == on and side in (None, self.side)


class _Call(msgspec.Struct):
    id: int
    sound: str
    text: str
    late: bool


class _Question(msgspec.Struct):
    id: int
    text: str
    figures: tuple[str, ...] = ()


class _View(msgspec.Struct):
    """The parts of any game's view that news is made from."""

    phase: str
    winner: str | None
    questions: list[_Question]
    calls: list[_Call]
    settled: bool = True
    turn: str | None = None
    player: str | None = None
    turn_number: int = 0

    @property
    def whose_turn(self) -> str | None:
        return self.turn or self.player

    @property
    def settled_winner(self) -> str | None:
        return self.winner if self.phase == "over" and self.settled else None

    def is_late(self, entry: int, *sounds: str) -> bool:
        """Whether the tablet keeps quiet about what this journal entry announces with these sounds."""
        calls = [call for call in self.calls if call.id == entry and call.sound in sounds]
        return bool(calls) and all(call.late for call in calls)


_read_view = msgspec.json.Decoder(_View).decode


class Finder:
    """Give it every saved change, in order."""

    def __init__(self) -> None:
        self.journal_opened_at = 0
        """A timer that was due before this ran out while the hub was off, or comes from a restored backup."""
        self._last_win: tuple[int, str] | None = None
        """The game and its winner. A late event can put a win in doubt, and it is no news when it is settled again."""
        # A timer finishes what an earlier input began, so its news is as stale as that input was.
        self._result_is_stale: bool | None = None
        """None until a tap or a change of result has been seen, as after a restart."""
        self._stale_figures: set[str] = set()
        """Those whose sensor's last event was stale."""

    def news_in(self, before: CurrentGame | None, change: Change, stale_ms: int) -> list[News]:
        after, given = change.game, change.given
        if after and change.begins_game and after.row.first_entry == change.entry.id:
            # A game that needs no Start is being played from the first.
            return [] if _read_view(after.view).phase == "setup" else [_start(after)]
        if not (before and after and given) or after is before:
            return []
        was, now = _read_view(before.view), _read_view(after.view)
        is_old_timer = isinstance(given, Tick) and (before.tick_at or 0) < self.journal_opened_at
        is_fresh = _has_just_happened(given, stale_ms) and not is_old_timer
        self._note_what_is_stale(given, is_fresh, was, now)
        is_a_new_win = self._is_a_new_win(after.row.id, was, now)
        if not is_fresh:
            return []
        if isinstance(given, Tap) and given.action.get("type") == "undo":
            found = [_news(after, "undo", None, change.entry.text)]
        else:
            found = list(_play(before, after, was, now, given.id))
        if isinstance(given, Tick):
            found = [news for news in found if not self._asks_about_stale_figures(news)]
        if is_a_new_win and not self._result_is_stale:
            fanfare = next((call.text for call in reversed(now.calls) if call.text), change.entry.text)
            found.append(_news(after, "win", now.winner, fanfare))
        return found

    def _note_what_is_stale(self, given: Input, is_fresh: bool, was: _View, now: _View) -> None:
        if isinstance(given, SensorEvent):
            mark = self._stale_figures.difference_update if is_fresh else self._stale_figures.update
            mark(given.spec.figures or ())
        if isinstance(given, Tap):
            self._result_is_stale = False
        elif now.winner != was.winner:
            self._result_is_stale = not is_fresh or now.is_late(given.id, "hit", "general")
        elif now.winner and self._result_is_stale is None:
            # The fanfare has the id of the entry that brought the win.
            fanfares = [call for call in now.calls if call.sound == "win"]
            self._result_is_stale = any(now.is_late(call.id, "hit", "general") for call in fanfares)

    def _asks_about_stale_figures(self, news: News) -> bool:
        return news.event == "question" and bool(news.figures) and self._stale_figures.issuperset(news.figures)

    def _is_a_new_win(self, game: int, was: _View, now: _View) -> bool:
        if was.settled_winner:
            self._last_win = game, was.settled_winner
        if now.phase != "over" or (now.settled and not now.winner):
            self._last_win = None
        if not now.settled_winner or self._last_win == (game, now.settled_winner):
            return False
        self._last_win = game, now.settled_winner
        return True


def _has_just_happened(given: Input, stale_ms: int) -> bool:
    """False for an event that waited on its node, and for a fall that only a sensor's level shows."""
    if isinstance(given, SensorEvent):
        return given.happened_at is not None and given.at - given.happened_at <= stale_ms
    return isinstance(given, Tap | Tick)


def _play(before: CurrentGame, after: CurrentGame, was: _View, now: _View, entry: int) -> Iterator[News]:
    # A game with a go for each player is in `setup` before every go, but starts only once.
    if was.phase == "setup" and now.phase == "playing" and not before.rules.summary(before.state).turns:
        yield _start(after)
    losses = [] if now.is_late(entry, "hit", "general") else after.rules.losses(before.state, after.state)
    yield from (news for loss in losses if not loss.in_new_turn for news in _hit(after, loss))
    if _turn_begins(was, now):
        names = {player.side: player.name for player in after.rules.summary(after.state).players}
        yield _news(after, "turn", now.whose_turn, f"{names[str(now.whose_turn)]}'s turn.")
    yield from (news for loss in losses if loss.in_new_turn for news in _hit(after, loss))
    asked = {question.id for question in was.questions}
    for question in now.questions:
        if question.id not in asked and not now.is_late(entry, "question"):
            yield _news(after, "question", None, question.text, question.figures)


def _turn_begins(was: _View, now: _View) -> bool:
    if not now.whose_turn or now.phase == "setup":
        return False
    if was.phase == "setup":
        # If `setup` was waiting for another player, an earlier go has been opened again.
        return was.whose_turn in (None, now.whose_turn)
    if was.phase == "over":
        return now.turn_number > was.turn_number
    return (was.whose_turn, was.turn_number) != (now.whose_turn, now.turn_number)


def _start(game: CurrentGame) -> News:
    return _news(game, "start", None, f"{game.rules.title} has begun.")


def _hit(game: CurrentGame, loss: Loss) -> Iterator[News]:
    yield _news(game, "hit", loss.side, loss.text, loss.figures)
    for general in GENERALS.values():
        if general in loss.figures:
            yield _news(game, "general", loss.side, f"{NAMES[general]} is down.", (general,))


def _news(game: CurrentGame, event: EventName, side: str | None, text: str, figures: tuple[str, ...] = ()) -> News:
    return News(game.row.id, game.row.kind, event, side, figures, text)
