"""Rule 4 of the referee: no result rests on a guess. The players confirm the figures whom a roll call marks."""

from typing import Literal

from battlekeep_hub.games.contract import Malformed, Refusal
from battlekeep_hub.games.playset.actions import check_figures
from battlekeep_hub.games.playset.pieces import Army, Playset
from battlekeep_hub.games.requests import Action
from battlekeep_hub.games.sensors.sensor import Stored
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.games.sensors.verdict import Verdicts
from battlekeep_hub.language.text import tr


class Question(Stored, frozen=True):
    kind: Literal["put-back", "roll-call"]
    figures: tuple[str, ...]
    army: Army
    id: int = 0
    late: bool = False
    """True if it comes of an event that waited on its node. It is then not spoken."""


class Answer(Action, frozen=True):
    question: int
    answer: Literal["count", "ignore", "their-turn"]
    """Only a question from before an upgrade takes `their-turn`."""
    standing: tuple[str, ...] | None = None


def marked(army: Verdicts, times: Times, stopped_at: int | None = None) -> list[str]:
    """The unsure, those who fell recently, and doubtful falls that are less recent.

    Recent is reckoned from when the game was stopped, or else from the army's last fall that no player has confirmed.
    """
    falls = {f: v.falls[-1] for f, v in army.items() if v.down and not v.confirmed}
    last_at = max((fall.at for fall in falls.values()), default=0) if stopped_at is None else stopped_at
    recent = {
        f for f, fall in falls.items() if last_at - fall.at < (times.slow_ask_ms if fall.doubt else times.recent_ms)
    }
    return [f for f, verdict in army.items() if f in recent or verdict.unplugged or verdict.came_back_up]


def in_doubt(army: Verdicts) -> list[str]:
    """The unsure, and every doubtful fall. A game that asks no questions holds a roll call only for these."""
    return [f for f, v in army.items() if v.came_back_up or (v.down and not v.confirmed and v.falls[-1].doubt)]


def settled_by(action: Answer, question: Question, verdicts: Verdicts, playset: Playset) -> dict[str, bool]:
    """Each figure whom an answer settles, and whether he is down. A roll call settles its whole army."""
    answer, standing = action.answer, action.standing
    if answer not in ("count", "ignore"):
        raise Refusal("wrong-answer", tr("That answer does not fit this question. Choose another."))
    if standing is not None and (question.kind, answer) != ("roll-call", "count"):
        raise Malformed('`standing` goes only with the answer "count" to a roll call.')
    said = dict.fromkeys(question.figures, answer == "count")
    if question.kind != "roll-call":
        return said
    army = [figure for figure in verdicts if playset.army_of[figure] == question.army]
    if standing is None:
        return {figure: said.get(figure, verdicts[figure].down) for figure in army}
    check_figures(playset, standing)
    if strangers := [figure for figure in standing if figure not in army]:
        raise Malformed(
            f"This roll call is of the {question.army} army in this game, and {strangers[0]!r} is not in it."
        )
    return {figure: figure not in standing for figure in army}
