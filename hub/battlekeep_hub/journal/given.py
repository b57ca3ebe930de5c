"""Each `Input` as the game was given it, so that a report's game can be judged again.

They are kept as a list under `given`, in an entry's `input`. Tags and field names are part of two file formats: the
journal's and the report's. Journals of formats 1 and 2 did not keep them.
"""

from typing import Annotated, Literal

import msgspec
from msgspec.structs import asdict

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.games import contract
from battlekeep_hub.games.contract import Input, Json, Level
from battlekeep_hub.journal.schema import to_json

Time = Annotated[int, msgspec.Meta(gt=-(2**62), lt=2**62)]


class Spec(InputSpec, frozen=True, omit_defaults=True):
    """An input's wiring, stored without the keys that it does not use."""


class Reading(msgspec.Struct, frozen=True, array_like=True):
    node: str
    input: str
    spec: Spec
    level: Level
    settled: bool


class _Given(msgspec.Struct, frozen=True, omit_defaults=True):
    at: Time


class Tap(_Given, frozen=True, tag="tap"):
    action: Json
    random_bits: int


class Event(_Given, frozen=True, tag="event"):
    node: str
    input: str
    spec: Spec
    kind: Literal["hit", "set"]
    happened_at: Time | None
    latest: bool
    random_bits: int = 0
    """Only a button can roll the dice."""


class Levels(_Given, frozen=True, tag="levels"):
    readings: tuple[Reading, ...]


class Tick(_Given, frozen=True, tag="tick"):
    pass


class HubStarted(_Given, frozen=True, tag="hub-started"):
    off_since: Time


Given = Tap | Event | Levels | Tick | HubStarted


def with_given(stored: Json, *inputs: Input) -> str:
    """An entry's `input`: what the entry is about, and then what the game was given."""
    return to_json(stored | {"given": [_as_stored(each) for each in inputs]})


def _as_stored(given: Input) -> Given:
    match given:
        case contract.Tap():
            return Tap(given.at, given.action, given.random_bits)
        case contract.SensorEvent():
            spec, bits = Spec(**asdict(given.spec)), given.random_bits if given.spec.button else 0
            return Event(given.at, given.node, given.input, spec, given.kind, given.happened_at, given.latest, bits)
        case contract.SensorLevels():
            readings = (Reading(r.node, r.input, Spec(**asdict(r.spec)), r.level, r.settled) for r in given.readings)
            return Levels(given.at, tuple(readings))
        case contract.HubStarted():
            return HubStarted(given.at, given.off_since)
    return Tick(given.at)


def as_input(given: Given, entry_id: int) -> Input:
    """A tap comes back without the player's earlier bests, which belong to other games and change no score."""
    match given:
        case Tap():
            return contract.Tap(entry_id, given.at, given.random_bits, given.action)
        case Event():
            return contract.SensorEvent(entry_id, **asdict(given))
        case Levels():
            readings = tuple(contract.Reading(**asdict(each)) for each in given.readings)
            return contract.SensorLevels(entry_id, given.at, 0, readings)
        case HubStarted():
            return contract.HubStarted(entry_id, given.at, 0, given.off_since)
    return contract.Tick(entry_id, given.at, 0)
