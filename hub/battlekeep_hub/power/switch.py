"""Switches off every Pi of the table: the others first, and the hub's own, which has the broker, last."""

import logging
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from battlekeep_common.protocol.messages import Event, Status
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_common.system.clock import Clock
from battlekeep_hub.games.contract import Json, Malformed, Refusal
from battlekeep_hub.language.text import joined, tr
from battlekeep_hub.nodes.commands import Commands
from battlekeep_hub.nodes.roster import Roster
from battlekeep_hub.power.button import PowerButton

log = logging.getLogger(__name__)

WAIT_FOR_NODES_S = 5.0
# If the hub is still running this long after making its file, the Pi is not shutting down.
GIVE_UP_AFTER_S = 60.0
NOT_SET_UP = tr("This hub cannot switch its machine off. The installer sets that up on a Raspberry Pi.")


@dataclass
class Telling:
    """A group of nodes that is being sent `off`, until each has confirmed it or the time is up."""

    nodes: list[str]
    until: float
    sent: dict[str, set[int]] = field(default_factory=dict)
    done: set[str] = field(default_factory=set)


class PowerSwitch:
    """Use it on the hub's loop only. The hub has no right to shut down: it creates `file`, which systemd sees."""

    def __init__(self, file: Path | None, roster: Roster, commands: Commands, clock: Clock) -> None:
        self._file, self._roster, self._commands, self._clock = file, roster, commands, clock
        self._boot = secrets.token_hex(8)
        self._buttons: dict[tuple[str, str, InputSpec], PowerButton] = {}
        self._on_this_pi: set[str] = set()
        self._other_pis: Telling | None = None
        self._this_pi: Telling | None = None
        self._file_made_at: float | None = None
        self._failure: str | None = None

    def view(self) -> Json | None:
        """The state's `power`."""
        if self._file is None:
            return None
        phase = "off" if self._this_pi else "telling" if self._other_pis else "on"
        return {"boot": self._boot, "phase": phase, "not_told": self._not_told()}

    def problems(self) -> list[tuple[str, str]]:
        return [("not-switched-off", self._failure)] if self._failure else []

    def check(self, request: Json) -> None:
        """Refuses a request that cannot be carried out, or that was meant for the hub before its last start."""
        if request.get("type") != "off":
            raise Malformed('`type` must be "off".')
        if not isinstance(request.get("boot"), str | None):
            raise Malformed("`boot` must be the text that the state's `power.boot` held.")
        if self._file is None:
            raise Refusal("not-set-up", NOT_SET_UP)
        if not os.access(self._file.parent, os.W_OK):
            raise Refusal(
                "not-set-up",
                tr("The hub cannot switch off, because it cannot write in {folder}.", folder=str(self._file.parent)),
            )
        if request.get("boot") not in (None, self._boot):
            raise Refusal("stale", tr("The table has started again since that was asked, so it stays on."))

    def begin(self) -> None:
        if self._other_pis is None:
            log.info("Switching the table off.")
            self._failure = None
            self._other_pis = self._start_telling([node for node in self._roster.nodes if node not in self._on_this_pi])

    def advance(self) -> None:
        """Call it about twice a second. It takes one step, so the tablets are shown `off` before the hub goes."""
        now = self._clock.now()
        if self._other_pis is None or self._file is None:
            return
        if self._this_pi is None:
            if not self._keep_telling(self._other_pis):
                self._this_pi = self._start_telling(sorted(self._on_this_pi))
        elif self._file_made_at is None:
            if not self._keep_telling(self._this_pi):
                try:
                    self._file.touch()
                    self._file_made_at = now
                except OSError as error:
                    self._give_up(
                        tr(
                            "The hub's Pi did not switch off, because {file} could not be made ({reason}).",
                            file=str(self._file),
                            reason=str(error.strerror),
                        )
                    )
        elif now - self._file_made_at >= GIVE_UP_AFTER_S:
            # Left there, it could switch the Pi off at any time later.
            with suppress(OSError):
                self._file.unlink()
            self._give_up(tr("The hub's Pi did not switch off, because nothing acted on {file}.", file=str(self._file)))

    def on_event(self, node: str, event: Event, happened_at: float | None, is_latest: bool) -> None:
        for button in self._buttons_of(node).values():
            button.on_event(event, happened_at, is_latest, self._clock.now())

    def on_status(self, node: str, status: Status) -> None:
        """Call it after the roster has recorded the status."""
        presence = self._roster.nodes.get(node)
        if presence is None or presence.status not in (status, None):
            return
        if status.online:
            (self._on_this_pi.add if status.clock == self._clock.boot_id else self._on_this_pi.discard)(node)
        for telling in filter(None, (self._other_pis, self._this_pi)):
            if not telling.sent.get(node, set()).isdisjoint(status.done or ()):
                telling.done.add(node)
        for name, button in self._buttons_of(node).items():
            button.on_status(status, presence.levels.get(name), self._clock.now())

    def button_was_held(self) -> bool:
        return sum(button.take_long_press() for button in self._buttons.values()) > 0

    def _buttons_of(self, node: str) -> dict[str, PowerButton]:
        if self._file is None:
            return {}
        wiring = self._roster.wiring.get(node, {})
        # A button whose wiring has changed starts afresh.
        keys = [(node, name, spec) for name, spec in wiring.items() if spec.button == "power" and spec.enabled]
        self._buttons = {key: button for key, button in self._buttons.items() if key[0] != node or key in keys}
        return {key[1]: self._buttons.setdefault(key, PowerButton(key[1])) for key in keys}

    def _start_telling(self, nodes: list[str]) -> Telling:
        telling = Telling(nodes, self._clock.now() + WAIT_FOR_NODES_S)
        self._keep_telling(telling)
        return telling

    def _keep_telling(self, telling: Telling) -> bool:
        """Sends `off` where it is still due. Returns whether there is anybody to wait for."""
        if self._clock.now() >= telling.until:
            return False
        waiting = False
        for node in telling.nodes:
            status = self._roster.nodes[node].status if node in self._roster.nodes else None
            if status is None or node in telling.done:
                continue
            can_obey = "off" in (status.commands or ())
            # A board that does not list its commands may still obey. It is sent one, and not waited for.
            if can_obey or (node not in telling.sent and not isinstance(status.commands, list)):
                sent = self._commands.send(node, "off", within_ms=int(WAIT_FOR_NODES_S * 1000))
                if sent is not None:
                    telling.sent.setdefault(node, set()).add(sent)
                    waiting |= can_obey
        return waiting

    def _not_told(self) -> list[str]:
        if not (self._other_pis and self._this_pi):
            return []
        needless = self._other_pis.done | self._on_this_pi | self._roster.table.external
        return [node for node in self._other_pis.nodes if node not in needless]

    def _give_up(self, why: str) -> None:
        self._other_pis = self._this_pi = self._file_made_at = None
        self._failure = joined([why, tr("Run the installer again.")])
        log.warning("%s", self._failure)
