"""Reading the figures that a request names."""

from collections.abc import Iterable
from typing import Annotated

import msgspec

from battlekeep_hub.games.contract import Malformed
from battlekeep_hub.games.playset.pieces import Playset

Figures = Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]


def check_figures(playset: Playset, figures: Iterable[str]) -> None:
    for figure in figures:
        if figure not in playset.figures:
            first, *_, last = playset.figures
            raise Malformed(f"No figure is called {figure[:40]!r}. Their names are like {first!r} and {last!r}.")
