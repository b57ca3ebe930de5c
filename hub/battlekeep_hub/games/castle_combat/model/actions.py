"""The shapes of the players' actions."""

from typing import Annotated, Any, Literal, get_args

import msgspec

from battlekeep_hub.games.castle_combat.model.options import check_figure, shaped
from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.games.playset.pieces import Army

Figures = Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]


class _Action(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag=str.lower):
    pass


class Start(_Action, frozen=True):
    pass


class Pause(_Action, frozen=True):
    pass


class Resume(_Action, frozen=True):
    pass


class Undo(_Action, frozen=True):
    target: int | None = None


class Roll(_Action, frozen=True):
    army: Army
    dice: tuple[int, ...] | None = None
    total: int | None = None
    again: bool = False


class Miss(_Action, frozen=True):
    pass


class Hit(_Action, frozen=True):
    figures: Figures


class Step(_Action, frozen=True):
    figure: str
    direction: Literal["forward", "back"]


class Remove(_Action, frozen=True):
    figure: str


class Restore(_Action, frozen=True):
    figure: str | None = None
    figures: Figures | None = None
    refund: bool = False


class Place(_Action, frozen=True):
    figure: str
    space: int | None


class Answer(_Action, frozen=True):
    question: int
    answer: Literal["count", "ignore", "their-turn"]
    dice: tuple[int, ...] | None = None
    total: int | None = None


class Bypass(_Action, frozen=True):
    node: str
    input: str


Action = Start | Pause | Resume | Undo | Roll | Miss | Hit | Step | Remove | Restore | Place | Answer | Bypass
SHAPES: dict[str, Any] = {shape.__name__.lower(): shape for shape in get_args(Action)}


def read(body: Json) -> Action:
    kind = body.get("type")
    if not isinstance(kind, str) or kind not in SHAPES:
        raise Malformed(f'An action needs a "type", one of: {", ".join(SHAPES)}.', "unknown-action")
    action: Action = shaped(body, SHAPES[kind], f"that {kind}")
    if isinstance(action, Roll | Answer) and action.dice is not None and action.total is not None:
        raise Malformed('Give "dice" or "total", not both.')
    if isinstance(action, Restore) and (action.figure is None) == (action.figures is None):
        raise Malformed('Say whom to restore with either "figure" or "figures".')
    for figure in figures_of(action):
        check_figure(figure)
    return action


def figures_of(action: Action) -> tuple[str, ...]:
    """The figures that an action names, each once."""
    figure = getattr(action, "figure", None)
    return tuple(dict.fromkeys(getattr(action, "figures", None) or ())) if figure is None else (figure,)
