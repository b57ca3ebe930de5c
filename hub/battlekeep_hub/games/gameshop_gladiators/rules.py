"""The actions, and the rules that turn each into facts or refuse it."""

from typing import Annotated, assert_never

from msgspec import Meta

from battlekeep_hub.games.by_tap.play import Play
from battlekeep_hub.games.contract import Malformed, Refusal
from battlekeep_hub.games.gameshop_gladiators import facts
from battlekeep_hub.games.gameshop_gladiators.match import (
    COST_OF_A_TIE,
    COST_OF_LOSING,
    FULL_HEALTH,
    SIGNATURE_GAIN,
    Gladiator,
    Match,
)
from battlekeep_hub.games.gameshop_gladiators.setup import Die
from battlekeep_hub.games.requests import Action, find
from battlekeep_hub.language.text import tr


class Fight(Action, frozen=True):
    players: tuple[str, str]


class Attack(Action, frozen=True):
    player: str
    dice: tuple[Die, Die]


class Flip(Action, frozen=True):
    pass


class Health(Action, frozen=True):
    player: str
    change: Annotated[int, Meta(ge=-FULL_HEALTH, le=FULL_HEALTH)]


class Signature(Action, frozen=True):
    player: str
    dice: tuple[Die, Die]


AnyAction = Fight | Attack | Flip | Health | Signature


def decide(play: Play[Match], action: AnyAction) -> None:
    match action:
        case Fight():
            _pair(play, action.players)
        case Attack():
            _attack(play, action)
        case Flip():
            _flip(play)
        case Health():
            _move_health(play, action)
        case Signature():
            _find_standing(play.match, action.player)
            play.record(facts.SignatureEntered(action.player, action.dice))
        case _:
            assert_never(action)


def _find_standing(match: Match, player: str) -> Gladiator:
    gladiator = find(match.gladiators, player, "player")
    if gladiator.out:
        raise Refusal("gladiator-out", tr("{name} is out of the game.", name=gladiator.name))
    return gladiator


def _must_have_fighters(match: Match) -> None:
    if not match.fighters:
        raise Refusal("pick-first", tr("First, {name} picks who fights.", name=match.gladiators[match.picker].name))


def _pair(play: Play[Match], players: tuple[str, str]) -> None:
    match = play.match
    for player in players:
        _find_standing(match, player)
    if match.fighters:
        raise Refusal("in-fight", tr("This round's fighters are picked already."))
    if players[0] == players[1]:
        raise Refusal("same-fighter", tr("Pick two different gladiators."))
    if match.must_fight and match.must_fight not in players:
        name = match.gladiators[match.must_fight].name
        raise Refusal("youngest-fights", tr("{name} is the youngest, and fights in the first round.", name=name))
    play.record(facts.Paired(players))


def _flip(play: Play[Match]) -> None:
    match = play.match
    _must_have_fighters(match)
    if match.coin:
        raise Refusal(
            "already-flipped", tr("The coin has spoken: {name} goes first.", name=match.gladiators[match.coin].name)
        )
    [side] = play.roll(f"coin-{match.turns + 1}", 1, sides=2)
    play.record(facts.Flipped(sorted(match.fighters)[side - 1]))


def _attack(play: Play[Match], action: Attack) -> None:
    gladiator = _find_standing(play.match, action.player)
    _must_have_fighters(play.match)
    if action.player not in play.match.fighters:
        raise Refusal("not-fighting", tr("{name} is not in this round.", name=gladiator.name))
    play.record(facts.Attacked(action.player, action.dice))
    if len(play.match.attacks) == len(play.match.fighters):
        ended = _round_result(play.match)
        play.record(ended)
        _end_or_pair_next(play, ended.loser or play.match.picker)


def _round_result(match: Match) -> facts.RoundEnded:
    low, high = sorted(match.fighters, key=lambda player: sum(match.attacks[player]))
    tied = sum(match.attacks[low]) == sum(match.attacks[high])
    costs = {low: COST_OF_A_TIE, high: COST_OF_A_TIE} if tied else {low: COST_OF_LOSING, high: 0}
    signatures = tuple(
        p for p in match.fighters if sorted(match.attacks[p]) == sorted(match.gladiators[p].signature or ())
    )
    health = {
        player: _limit_health(match.gladiators[player].health - costs[player] + SIGNATURE_GAIN * (player in signatures))
        for player in match.fighters
    }
    return facts.RoundEnded(None if tied else low, signatures, health)


def _limit_health(health: int) -> int:
    return max(0, min(health, FULL_HEALTH))


def _move_health(play: Play[Match], action: Health) -> None:
    if not action.change:
        raise Malformed("A change of health must be more or less than 0.")
    gladiator = _find_standing(play.match, action.player)
    health = _limit_health(gladiator.health + action.change)
    if health == gladiator.health:
        raise Refusal(
            "full-health",
            tr("{name} has full health already. It stops at {most}.", name=gladiator.name, most=FULL_HEALTH),
        )
    play.record(facts.HealthSet(action.player, health))
    if health:
        return
    if action.player in play.match.fighters:
        _end_or_pair_next(play, picker=action.player)
    elif play.match.fighters:
        play.record(facts.Fell((action.player,)))
    else:
        _end_or_pair_next(play, play.match.picker)


def _end_or_pair_next(play: Play[Match], picker: str) -> None:
    """Puts out those with no health. Then the game ends, or the last two fight, or `picker` picks the next fight."""
    if fallen := tuple(player for player in play.match.standing if not play.match.gladiators[player].health):
        play.record(facts.Fell(fallen))
    left = play.match.standing
    if len(left) < 2:
        play.record(facts.Ended(left[0] if left else None))
    elif len(left) > 2:
        play.record(facts.PickerNamed(picker))
    elif set(left) != set(play.match.fighters):
        play.record(facts.Paired(tuple(left)))
