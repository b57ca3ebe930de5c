"""Pulses the nodes' outputs, and follows each pulse until its node confirms it."""

from battlekeep_common.protocol.messages import SILENT_AFTER_S
from battlekeep_common.system.clock import Clock
from battlekeep_hub.language.text import tr
from battlekeep_hub.news.outcome import Outcome
from battlekeep_hub.nodes.commands import Commands
from battlekeep_hub.nodes.roster import Roster

# The node drops a pulse that arrives later than this, since players would no longer connect it with the hit.
PULSE_WITHIN_MS = 1500


class Outputs:
    """Use it on the hub's loop only. An output is known by its node's name and its own."""

    def __init__(self, commands: Commands, roster: Roster, clock: Clock) -> None:
        self._commands, self._roster, self._clock = commands, roster, clock
        self.outcomes: dict[tuple[str, str], Outcome] = {}
        self._unconfirmed: dict[tuple[str, str], int] = {}

    def pulse(self, node: str, name: str) -> None:
        key, now = (node, name), self._clock.now()
        command = self._commands.send(node, "pulse", within_ms=PULSE_WITHIN_MS, output=name)
        status = self._roster.nodes[node].status
        self._unconfirmed.pop(key, None)
        if status is None:
            outcome = Outcome("failed", tr("Not pulsed: {node} was offline.", node=node), now)
        elif "pulse" not in (status.commands or ()):
            outcome = Outcome(
                "failed", tr("{node} does not say that it can drive outputs. Upgrade its software.", node=node), now
            )
        elif command is None:
            outcome = Outcome("failed", tr("Not pulsed: the status of {node} has no `sent_ms`.", node=node), now)
        else:
            outcome = Outcome("waiting", tr("Sent to {node}.", node=node), now)
            self._unconfirmed[key] = command
        self.outcomes[key] = outcome

    def look_for_confirmations(self) -> None:
        """Call this after every status, since a status names only its node's last few commands."""
        for key, command in list(self._unconfirmed.items()):
            node, sent_at = key[0], self.outcomes[key].at
            if self._commands.was_carried_out(node, command):
                self.outcomes[key] = Outcome("ok", tr("{node} pulsed the pin.", node=node), sent_at)
            elif self._clock.now() - sent_at >= SILENT_AFTER_S:
                text = tr(
                    "{node} did not confirm the pulse. Check its Wi-Fi, and any note about it on this page.", node=node
                )
                self.outcomes[key] = Outcome("failed", text, sent_at)
            else:
                continue
            del self._unconfirmed[key]
