"""Whatever arrives on a node's topics, it is dropped or it is safe to act on."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import (
    Ack,
    Command,
    Config,
    Event,
    Status,
    UnreadableMessage,
    decode,
    encode,
    topic,
)
from battlekeep_firmware.delivery.link import Link
from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.sensing.inputs import Inputs
from battlekeep_firmware.traces.recorder import Recorder

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["boot", "seq", "digest", "inputs"]), inner),
    max_leaves=8,
)
pins = st.none() | st.integers(-1, 30) | st.integers()
specs = st.fixed_dictionaries(
    {"sensor": st.sampled_from(["switch", "tilt", "range"])},
    optional={
        "pin": pins,
        "xshut_pin": pins,
        "set_level": st.sampled_from(["low", "high", "near", "far"]),
        "hold_ms": st.floats(allow_nan=False, allow_infinity=False) | st.integers() | st.just(10**400),
        "near_mm": st.integers() | st.just(10**400),
        "enabled": st.booleans(),
    },
)
configs = st.fixed_dictionaries(
    {"digest": st.just("a"), "inputs": st.dictionaries(st.sampled_from("abcdef"), specs), "watch": st.booleans()}
)


def receive(leaf, payload):
    link = Link(BrokerUrl("127.0.0.1"), "table", "castle", "boot", lambda: None)
    link._received(topic("table", "castle", leaf), payload)
    return link


@given(st.sampled_from(["ack", "config"]), st.binary() | anything.map(lambda value: json.dumps(value).encode()))
def test_any_payload_is_taken_or_counted(leaf, payload):
    link = receive(leaf, payload)
    assert link.dropped + len(link.acks) + len(link.configs) == 1


@given(st.lists(configs, min_size=1, max_size=3))
def test_any_run_of_wirings_gives_no_event_and_a_status_that_the_hub_can_read(run):
    inputs = Inputs(VirtualHardware(), lambda: None, Recorder(None))
    for config in (config for payload in run for config in receive("config", json.dumps(payload).encode()).configs):
        inputs.rewire(config.inputs, config.watch)
        assert inputs.poll() == []
        status = Status(True, "boot", inputs.levels(), faults=inputs.faults(), pins=inputs.watch.levels())
        assert decode(encode(status), Status) == status
        assert all(fault.endswith("Mend the table file.") for fault in status.faults.values())
        assert len(status.inputs) + inputs.starting() == sum(spec.enabled for spec in config.inputs.values())
    inputs.close()


@pytest.mark.parametrize("written", ["17.000", "1.7e1"])
@pytest.mark.parametrize(
    ("shape", "payload"),
    [
        (Event, '{"boot": "a", "seq": N, "input": "gate", "kind": "hit", "age_ms": N, "sent_ms": N}'),
        (Ack, '{"boot": "a", "seq": N}'),
        (Status, '{"online": true, "boot": "a", "pending": N, "seq": N, "done": [N], "pins": {"4": N}}'),
        (Status, '{"online": true, "boot": "a", "ranges": {"guard": N}, "pulses": {"gate": {"ignored": N}}}'),
        (Command, '{"id": N, "boot": "a", "by_ms": N, "type": "off"}'),
        (Config, '{"digest": "a", "inputs": {"gate": {"sensor": "switch", "pin": N, "hold_ms": N}}}'),
    ],
)
def test_a_whole_number_is_whole_however_it_is_written(shape, payload, written):
    with_decimals, plain = (decode(payload.replace("N", number).encode(), shape) for number in (written, "17"))
    assert encode(with_decimals) == encode(plain)


@pytest.mark.parametrize("seq", ["1.5", "0.0", "1e300", "1e999", '"1"', "true"])
def test_any_other_seq_is_refused_by_name(seq):
    with pytest.raises(UnreadableMessage, match="seq"):
        decode(b'{"boot": "a", "seq": %b}' % seq.encode(), Ack)
