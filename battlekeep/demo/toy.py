"""The virtual playset: which figures lie flat, and where the hand is. It knows no rule, and only moves pins."""

import random
import threading
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict

from battlekeep.demo.wires import PinTrace, Wires
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.games.contract import Json, Refusal
from battlekeep_hub.games.playset.pieces import ARMIES, Army
from battlekeep_hub.language.text import tr
from battlekeep_hub.table.model import Table

# How many of each army's targets a bump sets off.
SPRUNG_BY_A_BUMP = 2
# Added to the time between a visitor's shots, since a busy machine may be late in moving a pin.
SPARE_MS = 300


class Toy:
    """Safe to use from any thread. It reads its wiring from `table()` each time, so edits on the Sensors page apply."""

    def __init__(self, table: Callable[[], Table]) -> None:
        self._table = table
        self.wires = {node: Wires() for node in table().nodes if node not in table().external}
        self._lock = threading.RLock()
        self._down: set[str] = set()
        self._hand: str | None = None
        self._bumps = self._balls = 0
        self._ball: tuple[Json, float] | None = None
        self._signal: Json | None = None
        self.update_pins()

    @property
    def down(self) -> frozenset[str]:
        with self._lock:
            return frozenset(self._down)

    @property
    def army_of(self) -> dict[str, Army]:
        """Every figure of the table's playset, and his side."""
        return self._table().playset.army_of

    def knock(self, figures: Collection[str]) -> None:
        """Spring their targets, or topple them."""
        with self._lock:
            self._down |= self.with_shared_sensors(figures)
            self.update_pins()

    def stand(self, figures: Collection[str]) -> None:
        with self._lock:
            self._down -= self.with_shared_sensors(figures)
            self.update_pins()

    def reach(self, army: str | None) -> None:
        """Hold a hand over that army, or take it away."""
        with self._lock:
            self._hand = army
            self.update_pins()

    def set_up(self) -> None:
        with self._lock:
            self.reach(None)
            self.stand(self.down)

    def bump(self) -> None:
        """Everything rattles, and a few targets of each army go off."""
        with self._lock:
            self._bumps += 1
            self.jiggle(set(self.army_of) - self._down)
            targets = [spec.figures[0] for _, _, spec in self._inputs() if spec.figures and spec.sensor != "tilt"]
            for army in ARMIES:
                still_set = [figure for figure in targets if self.army_of[figure] == army and figure not in self._down]
                self.knock(random.sample(still_set, min(SPRUNG_BY_A_BUMP, len(still_set))))

    def jiggle(self, figures: Collection[str]) -> None:
        """Their contacts rattle, as when a walker is moved."""
        with self._lock:
            self.update_pins()
            for node, name, spec in self._inputs():
                if any(figure in figures for figure in spec.figures):
                    self._record(node, self.wires[node].rattle(name, spec))

    def press(self, node: str, name: str) -> None:
        """Press and release a weapon's switch, or a button."""
        with self._lock:
            spec = self._buttons().get((node, name))
            if spec is None:
                raise Refusal("no-such-button", tr("The table file has no such weapon switch or button."))
            self.update_pins()
            self._record(node, self.wires[node].press(name, spec))

    def throw(self, figure: str, hits: bool, flight_s: float) -> None:
        """Put a ball in the air, for the page to draw. It fells nobody: call `knock` for that."""
        with self._lock:
            self._balls += 1
            self._ball = {"id": self._balls, "figure": figure, "hits": hits}, time.monotonic() + flight_s

    def update_pins(self) -> None:
        """Bring every pin and range to what the toy and its wiring now say."""
        with self._lock:
            for node, name, spec in self._inputs():
                self._record(node, self.wires[node].set_level(name, spec, self._reads_hit(spec)))

    def with_shared_sensors(self, figures: Collection[str]) -> set[str]:
        """These figures, and all who share a sensor with them."""
        group = set(figures)
        shared = {other for _, _, spec in self._inputs() if group.intersection(spec.figures) for other in spec.figures}
        return group if shared <= group else self.with_shared_sensors(group | shared)

    def figures_with_sensors(self) -> set[str]:
        return {figure for _, _, spec in self._inputs() for figure in spec.figures}

    def levels(self) -> dict[tuple[str, str], str]:
        """What each input will read once its contact stops bouncing, by node and name."""
        with self._lock:
            return {(node, name): "hit" if self._reads_hit(spec) else "set" for node, name, spec in self._inputs()}

    def view(self) -> Json:
        with self._lock:
            ball, lands_at = self._ball or ({}, 0.0)
            lands_in_ms = round((lands_at - time.monotonic()) * 1000)
            times = self._table().referee
            return {
                "down": sorted(self._down),
                "hand": self._hand,
                "bumps": self._bumps,
                "ball": ball | {"lands_in_ms": lands_in_ms} if lands_in_ms > 0 else None,
                "between_shots_ms": max(times.same_ball_ms, times.bump_ms) + SPARE_MS,
                "signal": self._signal,
                "board": self._table().board,
                "sensed": sorted(self.figures_with_sensors()),
                "guarded": sorted({spec.guards for _, _, spec in self._inputs() if spec.guards}),
                "outputs": self._outputs(),
                "buttons": [
                    {"node": node, "input": name, "weapon": spec.weapon}
                    for (node, name), spec in self._buttons().items()
                ],
            }

    def _inputs(self) -> Iterator[tuple[str, str, InputSpec]]:
        for node, inputs in self._table().nodes.items():
            if node in self.wires:
                yield from ((node, name, spec) for name, spec in inputs.items() if spec.enabled)

    def _outputs(self) -> list[Json]:
        """Each output's mock pin, as its node drives it."""
        return [
            {"node": node, "name": name, "pin": spec.pin}
            | {"high": wires.hardware.is_high(spec.pin), "pulses": wires.hardware.pulses(spec.pin)}
            for node, wires in self.wires.items()
            for name, spec in self._table().outputs.get(node, {}).items()
        ]

    def _buttons(self) -> dict[tuple[str, str], InputSpec]:
        return {
            (node, name): spec for node, name, spec in self._inputs() if spec.weapon or spec.button in ("roll", "miss")
        }

    def _reads_hit(self, spec: InputSpec) -> bool:
        return spec.guards == self._hand if spec.guards else not self._down.isdisjoint(spec.figures)

    def _record(self, node: str, trace: PinTrace | None) -> None:
        """Keep the latest pin movement, for the page's oscilloscope."""
        if trace:
            self._signal = {"node": node, **asdict(trace)}
