"""Reading the figures that a request names."""

from typing import Annotated

import msgspec

from battlekeep_hub.games.contract import Malformed
from battlekeep_hub.games.playset.pieces import ARMY_OF
from battlekeep_hub.games.requests import Action

Figures = Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]


class Hit(Action, frozen=True):
    """The tap. A sensor's hit is `sensors.accidents.Hit`."""

    figures: Figures


def check_figure(figure: str) -> None:
    if figure not in ARMY_OF:
        raise Malformed(f"No figure is called {figure[:40]!r}. Their names are like 'blue-gate' and 'red-walker-1'.")
