"""The actions, and the rules that turn each into facts or refuse it."""

from typing import Annotated, assert_never

from msgspec import Meta

from battlekeep_hub.games.by_tap.play import Play
from battlekeep_hub.games.contract import Malformed, Refusal
from battlekeep_hub.games.requests import Action, find
from battlekeep_hub.games.wrestling_challenge import facts
from battlekeep_hub.games.wrestling_challenge.match import CHIPS_TO_WIN, DECK, Card, Corner, Match, Wrestler
from battlekeep_hub.language.text import tr

Die = Annotated[int, Meta(ge=1, le=6)]


class Roll(Action, frozen=True):
    player: str | None = None
    dice: Annotated[tuple[Die, ...], Meta(min_length=1, max_length=2)] | None = None
    total: Annotated[int, Meta(ge=1, le=12)] | None = None


class Pass(Action, frozen=True):
    player: str


class Draw(Action, frozen=True):
    wrestler: str


class Battle(Action, frozen=True):
    challenger: str
    defender: str


class Commit(Action, frozen=True, tag="card"):
    player: str
    card: Card | None


AnyAction = Roll | Pass | Draw | Battle | Commit


def decide(play: Play[Match], action: AnyAction) -> None:
    match action:
        case Roll():
            _roll(play, action)
        case Pass():
            find(play.match.players, action.player, "player")
            _must_have_the_turn(play.match, action.player)
            play.record(facts.Passed(action.player))
            _end_turn(play, action.player)
        case Draw():
            _draw(play, action.wrestler)
        case Battle():
            _challenge(play, action)
        case Commit():
            _commit(play, action)
        case _:
            assert_never(action)


def _must_have_the_turn(match: Match, player: str) -> None:
    if match.turn is None:
        raise Refusal("roll-first", tr("First, everyone rolls a die to see who starts."))
    if match.battle:
        raise Refusal("in-battle", tr("Finish this battle first."))
    if player != match.turn:
        raise Refusal("not-your-turn", tr("It is {name}'s turn.", name=match.players[match.turn]))


def _must_not_be_out(wrestler: Wrestler) -> None:
    if wrestler.out:
        raise Refusal("wrestler-out", tr("{name} is out of the game.", name=wrestler.name))


def _draw(play: Play[Match], key: str) -> None:
    wrestler = find(play.match.wrestlers, key, "wrestler")
    _must_have_the_turn(play.match, wrestler.player)
    _must_not_be_out(wrestler)
    if not play.match.cards_left:
        raise Refusal("no-cards-left", tr("All {deck} Power cards are taken, so there is none to draw.", deck=DECK))
    play.record(facts.Drew(key))
    _end_turn(play, wrestler.player)


def _challenge(play: Play[Match], action: Battle) -> None:
    challenger = find(play.match.wrestlers, action.challenger, "wrestler")
    defender = find(play.match.wrestlers, action.defender, "wrestler")
    _must_have_the_turn(play.match, challenger.player)
    _must_not_be_out(challenger)
    _must_not_be_out(defender)
    if defender.player == challenger.player:
        raise Refusal("own-wrestler", tr("Your wrestlers cannot battle each other. Pick another player's wrestler."))
    play.record(facts.Challenged(action.challenger, action.defender))


def _corner_of(match: Match, player: str) -> Corner:
    if not match.battle:
        raise Refusal("no-battle", tr("Nobody is in a battle just now."))
    for corner in match.battle:
        if corner.player == player:
            return corner
    raise Refusal("not-in-battle", tr("{name} is not in this battle.", name=match.players[player]))


def _commit(play: Play[Match], action: Commit) -> None:
    match = play.match
    name = find(match.players, action.player, "player")
    corner, next_up = _corner_of(match, action.player), match.next_to_choose_card()
    wrestler = match.wrestlers[corner.wrestler]
    if corner.committed:
        raise Refusal("already-chosen", tr("{name} has chosen for this round, and cannot choose again.", name=name))
    if not wrestler.cards:
        raise Refusal("no-card", tr("{name} has no Power card.", name=wrestler.name))
    if next_up is None:
        raise Refusal("too-late", tr("The dice are rolled, so it is too late for a card in this round."))
    if next_up != corner:
        raise Refusal(
            "challenger-first", tr("{name} is the challenger, and chooses first.", name=match.players[next_up.player])
        )
    play.record(facts.Committed(action.player, action.card))


def _roll(play: Play[Match], action: Roll) -> None:
    match, entered = play.match, action.dice is not None or action.total is not None
    if action.dice is not None and action.total is not None:
        raise Malformed("Give the dice or their total, not both.")
    if action.player is None and entered:
        raise Malformed("Say which player rolled this.")
    waiting = match.awaited_rolls()
    if action.player is not None:
        _must_be_rolling(match, action.player)
        waiting = {action.player: waiting[action.player]}
    if not waiting:
        raise Refusal("no-battle", tr("Nobody is in a battle just now. Move your pawn with your own die."))
    if entered:
        [(player, count)] = waiting.items()
        play.record(_entered_roll(action, player, count))
    else:
        # Each player gets two dice, and uses the second only with a Hold card. So undoing a card changes no die.
        thrown = play.roll(f"throw-{match.throws + 1}", 2 * len(match.players))
        for player, count in waiting.items():
            dice = thrown[2 * list(match.players).index(player) :][:count]
            play.record(facts.Rolled(player, sum(dice), dice))
    if not play.match.awaited_rolls():
        (_end_opening if match.opening else _end_round)(play)


def _must_be_rolling(match: Match, player: str) -> None:
    name = find(match.players, player, "player")
    if not match.opening:
        _corner_of(match, player)
    elif player not in match.opening:
        raise Refusal("not-tied", tr("Only the players who tied roll again."))
    if player not in match.awaited_rolls():
        raise Refusal("already-rolled", tr("{name} has rolled already. If it was wrong, tap Undo.", name=name))


def _entered_roll(action: Roll, player: str, count: int) -> facts.Rolled:
    total = action.total or sum(action.dice or ())
    if (action.dice and len(action.dice) != count) or not count <= total <= 6 * count:
        if count == 2:
            raise Refusal("wrong-dice", tr("The Hold card rolls two dice, which make 2 to 12."))
        raise Refusal("wrong-dice", tr("Roll one die, which shows 1 to 6. Only the Hold card rolls two."))
    return facts.Rolled(player, total, (total,) if count == 1 else action.dice)


def _end_opening(play: Play[Match]) -> None:
    rolls = play.match.opening
    highest = max(roll or 0 for roll in rolls.values())
    best = tuple(player for player, roll in rolls.items() if roll == highest)
    play.record(facts.OpeningWon(best[0]) if len(best) == 1 else facts.OpeningTied(best))


def _end_round(play: Play[Match]) -> None:
    corners = play.match.battle
    scores = tuple((c.roll or 0) + (c.card if isinstance(c.card, int) else 0) for c in corners)
    if scores[0] == scores[1]:
        play.record(facts.RoundEnded(scores, None))
        return
    winner, loser = corners if scores[0] > scores[1] else reversed(corners)
    play.record(facts.RoundEnded(scores, winner.wrestler))
    if winner.chips + 1 == CHIPS_TO_WIN:
        to_draw_from = play.match.cards_left + play.match.wrestlers[loser.wrestler].cards
        play.record(facts.BattleEnded(winner.wrestler, loser.wrestler, min(1, to_draw_from)))
        _end_turn(play, corners[0].player)


def _end_turn(play: Play[Match], player: str) -> None:
    seats = list(play.match.players)
    after = seats.index(player) + 1
    still_in = [seat for seat in seats[after:] + seats[:after] if play.match.stable(seat)]
    play.record(facts.Won(still_in[0]) if len(still_in) == 1 else facts.TurnEnded(still_in[0]))
