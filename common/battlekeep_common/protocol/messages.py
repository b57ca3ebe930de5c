"""The MQTT topics and payloads. Each class is named after its topic's leaf, and docs/mqtt.md gives its fields."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, UnsetType

from battlekeep_common.protocol.wiring import InputSpec, OutputSpec

MAX_PAYLOAD_BYTES = 16 * 1024
STATUS_EVERY_S = 2.0
SILENT_AFTER_S = 6.0

Leaf = Literal["event", "ack", "status", "config", "command"]
CommandType = Literal["pulse", "off", "noted"]
Kind = Literal["hit", "set"]
Level = Literal["hit", "set", "fault"]
Label = Annotated[str, Meta(min_length=1, max_length=128)]
Seq = Annotated[int, Meta(ge=1, lt=2**53)]
Count = Annotated[int, Meta(ge=0, lt=2**53)]
# A board may hold its millisecond counter in a signed number.
Millis = Annotated[float, Meta(gt=-(2**53), lt=2**53)]
Duration = Annotated[float, Meta(ge=0, lt=2**53)]


class Event(msgspec.Struct, frozen=True):
    """One copy of a sensor event, on its way from a node to the hub."""

    boot: Label
    seq: Seq
    input: Label
    kind: Kind
    age_ms: Millis | None = 0
    sent_ms: Millis | UnsetType | None = UNSET
    # The id of the clock that gave `sent_ms`. If it is left out, each `boot` is taken to have a clock of its own.
    clock: Label | UnsetType = UNSET


class Ack(msgspec.Struct, frozen=True):
    boot: Label
    seq: Seq


class Pulses(msgspec.Struct, frozen=True):
    """How long a switch's knocks and hits have lasted. A good `hold_ms` lies between the two."""

    # Knocks: movements of a set switch that were too brief to be a hit.
    ignored: Count = 0
    longest_ignored_ms: Duration | None = None
    briefest_hit_ms: Duration | None = None


class Status(msgspec.Struct, frozen=True):
    """A node's heartbeat. What is left UNSET stays out of the payload, as in the last will."""

    online: bool
    boot: Label
    inputs: dict[Label, Level] | UnsetType = UNSET
    pending: Count | UnsetType = UNSET
    config: Label | UnsetType | None = UNSET
    sent_ms: Millis | UnsetType | None = UNSET
    # The last event that `inputs` reflects. If an older event is sent again, the hub leaves the level alone.
    seq: Count | UnsetType = UNSET
    # For each input that is a `fault`, a sentence that says why.
    faults: dict[Label, str] | UnsetType = UNSET
    # Sentences about the node itself, such as a full disk.
    problems: list[str] | UnsetType = UNSET
    # Only while watched: each free GPIO's level, and each range input's millimetres (null for no target).
    pins: dict[Label, int] | UnsetType = UNSET
    ranges: dict[Label, int | None] | UnsetType = UNSET
    clock: Label | UnsetType = UNSET
    # The types of command that this node can carry out.
    commands: list[Label] | UnsetType = UNSET
    # The ids of the last few commands that it carried out.
    done: list[Count] | UnsetType = UNSET
    # Sentences about something lost, each under an id that is never used again. Sent until a `noted` command names it.
    notices: dict[Label, str] | UnsetType = UNSET
    # The version of Battlekeep that the node runs. Other boards leave it out.
    version: Label | UnsetType = UNSET
    # For each input that has had a knock or a hit, since the node started or that input's wiring changed.
    pulses: dict[Label, Pulses] | UnsetType = UNSET


class Config(msgspec.Struct, frozen=True):
    digest: Label
    inputs: dict[Label, InputSpec]
    watch: bool = False
    outputs: dict[Label, OutputSpec] = {}


class Command(msgspec.Struct, frozen=True):
    """A node carries it out once, and only if `boot` is its own and its clock has not passed `by_ms`."""

    id: Count
    boot: Label
    by_ms: Millis
    type: CommandType
    # For `pulse`: the output's name.
    output: Label | UnsetType = UNSET
    # For `noted`: the id of a notice that the hub has saved.
    notice: Label | UnsetType = UNSET


class UnreadableMessage(ValueError):
    """A payload that is too large, is not JSON, or has the wrong shape."""


Message = TypeVar("Message", Event, Ack, Status, Config, Command)

encode = msgspec.json.encode


def _number(text: str) -> int | float:
    """Some boards print every number with decimals, so 1.000 is the whole number 1."""
    number = float(text)
    return int(number) if number.is_integer() else number


_parse = msgspec.json.Decoder(float_hook=_number).decode


def decode(payload: bytes, shape: type[Message]) -> Message:
    if len(payload) > MAX_PAYLOAD_BYTES:
        raise UnreadableMessage(f"it has {len(payload)} bytes, and the limit is {MAX_PAYLOAD_BYTES}")
    try:
        return msgspec.convert(_parse(payload), shape)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise UnreadableMessage(str(error)[:200]) from error


def topic(table: str, node: str, leaf: Leaf) -> str:
    return f"battlekeep/v1/{table}/{node}/{leaf}"
