"""Castle Combat's own actions. Every game also has start, pause, resume and undo."""

from typing import Literal

from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.games.playset.actions import Figures, check_figures
from battlekeep_hub.games.playset.pieces import Army, Playset
from battlekeep_hub.games.requests import Action, Finish, action_shapes, read_action
from battlekeep_hub.games.sensors import roll_call
from battlekeep_hub.games.sensors.hearing import Bypass


class Roll(Action, frozen=True):
    army: Army
    dice: tuple[int, ...] | None = None
    total: int | None = None
    again: bool = False


class Hit(Action, frozen=True):
    figures: Figures
    new_turn: bool = False
    """True if the army that hit them forgot to enter its roll."""


class Miss(Action, frozen=True):
    pass


class Step(Action, frozen=True):
    figure: str
    direction: Literal["forward", "back"]


class Remove(Action, frozen=True):
    figure: str


class Restore(Action, frozen=True):
    figure: str | None = None
    figures: Figures | None = None
    refund: bool = False


class Place(Action, frozen=True):
    figure: str
    space: int | None


class Answer(roll_call.Answer, frozen=True):
    """The answer `their-turn` may give the roll that was forgotten."""

    dice: tuple[int, ...] | None = None
    total: int | None = None


SHAPES = action_shapes(Finish | Roll | Miss | Hit | Step | Remove | Restore | Place | Answer | Bypass)


def read(body: Json, playset: Playset) -> Action:
    action = read_action(body, SHAPES, "unknown-action")
    if isinstance(action, Roll | Answer) and action.dice is not None and action.total is not None:
        raise Malformed('Give "dice" or "total", not both.')
    if isinstance(action, Restore) and (action.figure is None) == (action.figures is None):
        raise Malformed('Say whom to restore with either "figure" or "figures".')
    check_figures(playset, figures_of(action))
    return action


def figures_of(action: Action) -> tuple[str, ...]:
    """The figures that an action names, each once."""
    figure = getattr(action, "figure", None)
    return tuple(dict.fromkeys(getattr(action, "figures", None) or ())) if figure is None else (figure,)
