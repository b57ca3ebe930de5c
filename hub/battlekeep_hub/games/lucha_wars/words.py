"""Each fact in words and sound."""

from collections.abc import Iterable
from typing import assert_never

from battlekeep_hub.games.by_tap.play import Description
from battlekeep_hub.games.lucha_wars import facts
from battlekeep_hub.games.lucha_wars.match import Match
from battlekeep_hub.games.words import counted, listed


def describe(match: Match, fact: facts.AnyFact) -> Description:
    def names(players: Iterable[str]) -> str:
        return listed(match.wrestlers[player].name for player in players)

    name = {player: wrestler.name for player, wrestler in match.wrestlers.items()}
    match fact:
        case facts.HitsEntered():
            who, hits = name[fact.player], counted(fact.hits, "hit")
            return Description(f"{who} has {hits}.", "roll", spoken=False, undo=f"{who}'s {hits}")
        case facts.RoundEnded() if not fact.damage:
            return Description("All level. Nobody is hurt.", "miss")
        case facts.RoundEnded():
            blows = (
                f"{names(strikers)} {'hits' if len(strikers) == 1 else 'hit'} {names(hurt)} for {fact.damage[hurt[0]]}!"
                for strikers, hurt in _who_hurt_whom(match, fact).items()
            )
            return Description(" ".join(blows), "punch")
        case facts.MoveBegun():
            who, target = name[fact.player], name[fact.target]
            does = {"special": "makes a special attack on", "combo": "starts a combo on", "pin": "pins"}[fact.move]
            return Description(f"{who} {does} {target}!", "bell", undo=f"{who}'s {fact.move}")
        case facts.ComboRolled(damage=0):
            return Description("A blank! The combo is lost.", "question", undo="the blank")
        case facts.ComboRolled():
            return Description(f"The combo die shows {fact.damage}.", "roll", False, f"the combo's {fact.damage}")
        case facts.Struck(damage=0):
            return Description(f"{name[fact.target]} is not hurt.", "miss")
        case facts.Struck():
            return Description(f"{name[fact.target]} takes {fact.damage}!", "punch", undo="the end of the combo")
        case facts.PinRolled():
            who = name[fact.player]
            return Description(f"{who} rolls {listed(fact.dice)}.", "roll", spoken=False, undo=f"{who}'s roll")
        case facts.PinEnded():
            who, target = name[fact.player], name[fact.target]
            return {
                "reversed": Description(f"Three alike! Now {target} pins {who}!", "bell"),
                "escaped": Description(f"{target} escapes!", "chime"),
                "held": Description(f"One, two, three! {who} holds the pin.", "punch"),
            }[fact.outcome]
        case facts.HealthSet():
            who, more = name[fact.player], fact.health - match.wrestlers[fact.player].health
            sound = "heal" if more > 0 else "punch"
            return Description(f"{who}'s health is now {fact.health}.", sound, undo=f"{who}'s {more:+} health")
        case facts.Fell():
            return Description(f"{names(fact.players)} {'is' if len(fact.players) == 1 else 'are'} out!", "bell")
        case facts.Won():
            team = [player for player, wrestler in match.wrestlers.items() if wrestler.side == fact.side]
            return Description(f"{names(team)} {'wins' if len(team) == 1 else 'win'} the match!", "win")
        case _:
            assert_never(fact)


def _who_hurt_whom(match: Match, ended: facts.RoundEnded) -> dict[tuple[str, ...], list[str]]:
    """The round's losers, grouped by the strikers who are their opponents."""
    hurt_by: dict[tuple[str, ...], list[str]] = {}
    for loser in ended.damage:
        strikers = tuple(player for player in ended.tracks if player in match.opponents(loser))
        hurt_by.setdefault(strikers, []).append(loser)
    return hurt_by
