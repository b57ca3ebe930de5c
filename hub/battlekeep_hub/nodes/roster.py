"""The table's nodes, as the table file wires them and as they report."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from battlekeep_common.protocol.messages import SILENT_AFTER_S, Event, Status, encode
from battlekeep_common.system.version import VERSION
from battlekeep_hub.access.unpaired import UnpairedNodes
from battlekeep_hub.games.contract import Json, Level, Reading
from battlekeep_hub.language.text import joined, tr
from battlekeep_hub.nodes.built import BuiltInputs
from battlekeep_hub.nodes.configs import ConfigSender
from battlekeep_hub.nodes.lag import Baselines
from battlekeep_hub.nodes.presence import Presence
from battlekeep_hub.notices import node_says
from battlekeep_hub.table.model import Table, node_config
from battlekeep_hub.table.wires import wire_of

MOST_UNKNOWN_NODES = 8
WATCH_S = 5.0


class Roster:
    def __init__(self, table: Table, unpaired: UnpairedNodes) -> None:
        self._unpaired = unpaired
        self.nodes: dict[str, Presence] = {}
        self._unknown_nodes: dict[str, float] = {}
        self._watched_at: float | None = None
        self._config_senders: dict[str, ConfigSender] = {}
        self.built = BuiltInputs()
        self.rewire(table)

    def rewire(self, table: Table) -> None:
        self.table = table
        self.wiring = wiring = table.nodes
        self.nodes = {node: self.nodes.get(node) or Presence() for node in wiring}
        self._configs = {
            node: node_config(wiring[node], table.outputs[node]) for node in wiring if node not in table.external
        }
        self._digests = {
            node: hashlib.sha256(encode(config)).hexdigest()[:12] for node, config in self._configs.items()
        }

    def record_status(self, node: str, status: Status, arrived_at: float) -> None:
        if node in self.nodes:
            before = self.nodes[node].status
            # Only a new connection proves the new password, since an old connection outlasts a reset by a moment.
            if status.online and (before is None or before.boot != status.boot):
                self._unpaired.discard(node)
            self.nodes[node].record_status(status, arrived_at)
        elif status.online and (node in self._unknown_nodes or len(self._unknown_nodes) < MOST_UNKNOWN_NODES):
            self._unknown_nodes[node] = arrived_at

    def record_event(self, node: str, event: Event, is_latest: bool, arrived_at: float) -> None:
        """Call this once the event is saved."""
        if event.input in self.wiring.get(node, ()):
            self.nodes[node].record_event(event, is_latest, arrived_at)

    def mark_built(self, node: str, names: Iterable[str]) -> bool:
        """Note that these inputs have read set. Returns whether any was not built before."""
        wired = self.wiring.get(node, {})
        status = self.nodes[node].status if wired else None
        # A node that still has an earlier wiring may be reading other pins.
        if status and isinstance(status.config, str) and not status.config.startswith(self._digests.get(node, "")):
            return False
        return sum(self.built.add(node, name, wired[name]) for name in names if name in wired) > 0

    def baselines(self, boot_id: str) -> str:
        """The lag meters' minimums, saved so that a restarted hub can tell that even its first message is late."""
        return encode(
            (boot_id, {node: presence.lag_meter.baselines() for node, presence in self.nodes.items()})
        ).decode()

    def load_baselines(self, saved: str, boot_id: str) -> None:
        with suppress(msgspec.MsgspecError):
            saved_boot_id, nodes = msgspec.json.decode(saved, type=tuple[str, dict[str, Baselines]])
            for node in nodes.keys() & self.nodes.keys() if saved_boot_id == boot_id else ():
                self.nodes[node].lag_meter.load_baselines(nodes[node])

    def watch(self, now: float) -> bool:
        """Note that somebody has the Sensors page open. True if nobody had until now."""
        is_first, self._watched_at = self._watched_at is None, now
        return is_first

    def expire(self, now: float) -> bool:
        """Forget whatever has been silent too long. True if that changed a node's levels."""
        self._unknown_nodes = {node: at for node, at in self._unknown_nodes.items() if now - at < SILENT_AFTER_S}
        if self._watched_at is not None and now - self._watched_at >= WATCH_S:
            self._watched_at = None
        return sum(presence.expire(now) for presence in self.nodes.values()) > 0

    def config_due(self, node: str) -> bytes | None:
        """The `config` message, if the node's last status shows that it lacks the current one."""
        presence = self.nodes[node] if node in self._configs else None
        if presence is None or presence.status is None or presence.heard_at is None:
            return None
        status, watch = presence.status, self._watched_at is not None
        if status.config is msgspec.UNSET:
            return None
        sender = self._config_senders.get(node)
        if sender is None or sender.boot != status.boot:
            sender = self._config_senders[node] = ConfigSender(status.boot)
        # With `watch` in the digest, a lost message is noticed and sent again like any other change.
        digest = self._digests[node] + "w" * watch
        if not sender.is_due(status, digest, presence.heard_at):
            return None
        return encode({"digest": digest, **self._configs[node], "watch": watch})

    def readings(self) -> tuple[Reading, ...]:
        """The inputs that a game may use: those that are built, except the power button."""
        built = (each for each in self._all_readings() if self.built.has(each.node, each.input, each.spec))
        return tuple(reading for reading in built if reading.spec.button != "power")

    def _all_readings(self) -> tuple[Reading, ...]:
        return tuple(
            Reading(node, name, spec, _level(presence, name) if spec.enabled else "off", presence.settled)
            for node, presence in self.nodes.items()
            for name, spec in self.wiring[node].items()
        )

    def view(self) -> Json:
        """The state's `nodes`."""
        return {
            node: {
                "online": presence.heard_at is not None,
                "inputs": {name: presence.levels[name] for name in self.wiring[node] if name in presence.levels},
            }
            for node, presence in self.nodes.items()
        }

    def problems(self) -> list[tuple[str, str]]:
        found: list[tuple[str, str]] = []
        for node, presence in self.nodes.items():
            if presence.twin_heard_at is not None:
                found.append(
                    ("same-name", tr("Two nodes are both called {node}. Stop one, or give it another name.", node=node))
                )
            status, sender = presence.status, self._config_senders.get(node)
            if status is None or presence.heard_at is None:
                continue
            if sender and sender.sees_two_hubs(presence.heard_at):
                found.append(("node", _two_hubs(node)))
            if node not in self.table.external and (text := _other_version(node, status)):
                found.append(("version", text))
            found += [("node", node_says(node, report[:300])) for report in (status.problems or [])[:3]]
        return found + [("unknown-node", self._unknown(node)) for node in sorted(self._unknown_nodes)]

    def _unknown(self, node: str) -> str:
        if not self.nodes:
            return tr("A node called {node} is running, but the table file has no nodes.", node=node)
        known = ", ".join(self.nodes)
        return tr("A node called {node} is running, but the table file has only {nodes}.", node=node, nodes=known)

    def details(self) -> Json:
        """What the sensors page shows."""
        levels = {(reading.node, reading.input): reading.level for reading in self._all_readings()}
        nodes = {}
        for node, presence in self.nodes.items():
            status = presence.status or Status(False, "")
            inputs = {
                name: spec.resolved()
                | {
                    "level": levels[node, name],
                    "built": self.built.has(node, name, spec),
                    "pulses": (status.pulses or {}).get(name),
                    "fault": (status.faults or {}).get(name),
                    "wire": wire_of(self.table, node, name),
                }
                for name, spec in self.wiring[node].items()
            }
            nodes[node] = {
                "online": presence.heard_at is not None,
                "must_pair_again": presence.heard_at is None and node in self._unpaired,
                "sends_status": presence.status is not None,
                "external": node in self.table.external,
                "pending": status.pending or 0,
                "pins": status.pins or {},
                "ranges": status.ranges or {},
                "problems": status.problems or [],
                "inputs": inputs,
            }
        return {"nodes": nodes, "strangers": sorted(self._unknown_nodes)}


def _two_hubs(node: str) -> str:
    return tr(
        "Two hubs have this table's name, and node {node} is being sent the wiring of both. Stop one hub, "
        "or give its table another name.",
        node=node,
    )


def _other_version(node: str, status: Status) -> str | None:
    """A warning, if the node runs Battlekeep but not the hub's version."""
    if status.version and status.version != VERSION:
        text = tr(
            "Node {node} runs Battlekeep {its_version}, but the hub runs Battlekeep {version}.",
            node=node,
            its_version=status.version,
            version=VERSION,
        )
    # Battlekeep 0.1 sent no version. Unlike other firmware, it always sent these two.
    elif not status.version and status.clock and status.config is not msgspec.UNSET:
        text = tr(
            "Node {node} runs an older Battlekeep, but the hub runs Battlekeep {version}.", node=node, version=VERSION
        )
    else:
        return None
    return joined([text, tr("They may not work together. Install the same version on both.")])


def _level(presence: Presence, name: str) -> Level:
    return presence.levels.get(name, "missing" if presence.status else "offline")
