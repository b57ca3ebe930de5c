"""Whatever arrives on a node's two topics, it is dropped or it is safe to act on."""

import json

from hypothesis import given
from hypothesis import strategies as st

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import Status, decode, encode, topic
from battlekeep_firmware.delivery.link import Link
from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.sensing.inputs import Inputs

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
    inputs = Inputs(VirtualHardware(), lambda: None, lambda *_: None)
    for config in (config for payload in run for config in receive("config", json.dumps(payload).encode()).configs):
        inputs.rewire(config.inputs, config.watch)
        assert inputs.poll() == []
        status = Status(True, "boot", inputs.levels(), faults=inputs.faults(), pins=inputs.watch.levels())
        assert decode(encode(status), Status) == status
        assert all(fault.endswith("Mend the table file.") for fault in status.faults.values())
        assert len(status.inputs) + inputs.starting() == sum(spec.enabled for spec in config.inputs.values())
    inputs.close()
