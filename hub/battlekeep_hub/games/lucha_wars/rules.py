"""The actions, and the rules that turn each into facts or refuse it."""

from collections import Counter
from typing import Annotated, assert_never

from msgspec import Meta

from battlekeep_hub.games.by_tap.play import Play
from battlekeep_hub.games.contract import Malformed, Refusal
from battlekeep_hub.games.lucha_wars import facts
from battlekeep_hub.games.lucha_wars.match import (
    ALIKE_TO_REVERSE,
    MOST_HITS,
    PIN_ROLLS,
    SAVES_TO_ESCAPE,
    Combo,
    Face,
    Match,
    Move,
    Pin,
    Wrestler,
)
from battlekeep_hub.games.requests import Action, find
from battlekeep_hub.language.text import tr, tr_plural

Damage = Annotated[int, Meta(ge=0, le=99)]


class Hits(Action, frozen=True):
    player: str
    hits: Annotated[int, Meta(ge=0, le=MOST_HITS)]


class Special(Action, frozen=True):
    player: str
    target: str
    damage: Damage


class BeginCombo(Action, frozen=True, tag="combo"):
    player: str
    target: str


class ComboRoll(Action, frozen=True, tag="combo-roll"):
    damage: Damage


class ComboStop(Action, frozen=True, tag="combo-stop"):
    pass


class BeginPin(Action, frozen=True, tag="pin"):
    player: str
    target: str


class Escape(Action, frozen=True):
    player: str
    dice: tuple[Face, ...]


class Health(Action, frozen=True):
    player: str
    change: Annotated[int, Meta(ge=-99, le=99)]


AnyAction = Hits | Special | BeginCombo | ComboRoll | ComboStop | BeginPin | Escape | Health


def decide(play: Play[Match], action: AnyAction) -> None:
    match action:
        case Hits():
            _find_standing(play.match, action.player)
            _must_have_no_move(play.match)
            play.record(facts.HitsEntered(action.player, action.hits))
        case Special():
            _begin_move(play, "special", action.player, action.target)
            play.record(facts.Struck(action.player, action.target, action.damage))
        case BeginCombo():
            _begin_move(play, "combo", action.player, action.target)
        case ComboRoll():
            combo = _current_combo(play.match)
            play.record(facts.ComboRolled(action.damage))
            if not action.damage:
                play.record(facts.Struck(combo.player, combo.target, 0))
        case ComboStop():
            combo = _current_combo(play.match)
            if not combo.rolls:
                raise Refusal("roll-first", tr("Roll the combo die once before you stop."))
            play.record(facts.Struck(combo.player, combo.target, sum(combo.rolls)))
        case BeginPin():
            _begin_move(play, "pin", action.player, action.target)
        case Escape():
            _escape(play, action)
        case Health():
            _correct_health(play, action)
        case _:
            assert_never(action)
    _record_falls_and_win(play)
    # A correction can end a round too, by putting out the one wrestler whose hits were awaited.
    if len(play.match.hits) == len(play.match.standing):
        play.record(_round_result(play.match))
        _record_falls_and_win(play)


def _find_standing(match: Match, player: str) -> Wrestler:
    wrestler = find(match.wrestlers, player, "player")
    if wrestler.out:
        raise Refusal("wrestler-out", tr("{name} is out of the game.", name=wrestler.name))
    return wrestler


def _must_have_no_move(match: Match) -> None:
    if match.move:
        is_pin = isinstance(match.move, Pin)
        raise Refusal("in-move", tr("Finish the pin first.") if is_pin else tr("Finish the combo first."))


def _round_result(match: Match) -> facts.RoundEnded:
    hits = {player: match.hits[player] for player in match.standing}
    most = max(hits.values())
    leaders = [player for player in hits if hits[player] == most]
    opponents = {other for leader in leaders for other in match.opponents(leader)}
    fewest = min(hits[player] for player in opponents)
    if fewest == most:
        return facts.RoundEnded({}, {})
    damage = {player: most - fewest for player in hits if player in opponents and hits[player] == fewest}
    # A leader whose own team-mates are the only losers has hurt nobody, and so gains no step.
    strikers = {
        leader: match.wrestlers[leader]
        for leader in leaders
        if any(loser in damage for loser in match.opponents(leader))
    }
    return facts.RoundEnded({player: min(one.track + 1, one.track_end) for player, one in strikers.items()}, damage)


def _record_falls_and_win(play: Play[Match]) -> None:
    if fallen := tuple(player for player in play.match.standing if not play.match.wrestlers[player].health):
        play.record(facts.Fell(fallen))
    sides = {play.match.wrestlers[player].side for player in play.match.standing}
    if len(sides) == 1:
        play.record(facts.Won(sides.pop()))


def _begin_move(play: Play[Match], move: Move, player: str, target: str) -> None:
    match = play.match
    attacker, victim = _find_standing(match, player), _find_standing(match, target)
    _must_have_no_move(match)
    if match.hits:
        raise Refusal("in-round", tr("Special moves come between rounds. Enter everyone's hits first."))
    if victim.side == attacker.side:
        raise Refusal("own-side", tr("Pick an opponent, not your own side."))
    if not attacker.has_reached(move):
        text = tr_plural(
            "{name} needs {count} more step on the special track for that move.",
            "{name} needs {count} more steps on the special track for that move.",
            attacker.board[move] - attacker.track,
            name=attacker.name,
        )
        raise Refusal("track-too-low", text)
    if move == "pin" and not victim.weak:
        weak = victim.board["weak"]
        raise Refusal(
            "not-weak",
            tr("{name} is too strong to pin, until their health is {weak} or less.", name=victim.name, weak=weak),
        )
    play.record(facts.MoveBegun(move, player, target))


def _current_combo(match: Match) -> Combo:
    if not isinstance(match.move, Combo):
        raise Refusal("no-combo", tr("Nobody is making a combo just now."))
    return match.move


def _escape(play: Play[Match], action: Escape) -> None:
    pin, wrestler = play.match.move, find(play.match.wrestlers, action.player, "player")
    if not isinstance(pin, Pin) or pin.target != action.player:
        raise Refusal("not-pinned", tr("{name} is not pinned.", name=wrestler.name))
    if len(action.dice) != pin.dice:
        raise Refusal("wrong-dice", tr("{name} rolls {number} dice now.", name=wrestler.name, number=pin.dice))
    kept = (*pin.kept, *(face for face in action.dice if face != "hit"))
    play.record(facts.PinRolled(pin.target, action.dice, kept))
    if pin.rolls == 0 and max(Counter(action.dice).values()) >= ALIKE_TO_REVERSE:
        play.record(facts.PinEnded(pin.player, pin.target, "reversed"))
    elif len(kept) >= SAVES_TO_ESCAPE:
        play.record(facts.PinEnded(pin.player, pin.target, "escaped"))
    elif pin.rolls + 1 == PIN_ROLLS:
        play.record(facts.PinEnded(pin.player, pin.target, "held"))
        play.record(facts.Fell((pin.target,)))


def _correct_health(play: Play[Match], action: Health) -> None:
    if not action.change:
        raise Malformed("A change of health must be more or less than 0.")
    wrestler = _find_standing(play.match, action.player)
    _must_have_no_move(play.match)
    health = max(0, min(wrestler.health + action.change, wrestler.board["health"]))
    if health == wrestler.health:
        raise Refusal("full-health", tr("{name} has full health already.", name=wrestler.name))
    play.record(facts.HealthSet(action.player, health))
