"""The sizes in docs/other-boards.md are those of the real messages, counted as PubSubClient fills its buffer."""

import itertools
from pathlib import Path

import pytest

from battlekeep_common.protocol.messages import Ack, Event, Status, encode, topic
from battlekeep_hub.access.secrets import Secrets

PAGE = (Path(__file__).parents[2] / "docs" / "other-boards.md").read_text("utf-8")
BOOT, SEQ, MS = "0123456789ab", 99_999, 2**32 - 1
HEADER, CONNECT_FLAGS, PACKET_ID, BUFFER = 5, 10, 2, 256
USUAL, LONGEST = ("table", "pico", 8), ("t" * 40, "n" * 40, 40)


def strings(*texts):
    return sum(2 + len(text) for text in texts)


def status(names, count):
    table, node, letters = names
    inputs = {f"{number:0{letters}}": "set" for number in range(count)}
    payload = encode(Status(True, BOOT, inputs, pending=99, sent_ms=MS, seq=SEQ))
    return HEADER + strings(topic(table, node, "status")) + len(payload)


def sizes(names, password):
    table, node, letters = names
    will = topic(table, node, "status"), encode(Status(False, BOOT))
    event = encode(Event(BOOT, SEQ, "i" * letters, "hit", MS, MS))
    return {
        "Logging in, with a last will": HEADER + CONNECT_FLAGS + strings(BOOT, *will, f"{table}/{node}", password),
        "An event": HEADER + strings(topic(table, node, "event")) + len(event),
        "A status with one input": status(names, 1),
        "Each further input": status(names, 2) - status(names, 1),
        "A status with 15 inputs": status(names, 15),
        "An `ack`, which the board must take": (
            HEADER + strings(topic(table, node, "ack")) + PACKET_ID + len(encode(Ack(BOOT, SEQ)))
        ),
    }


@pytest.fixture
def password(tmp_path):
    secrets = Secrets(tmp_path)
    secrets.create_missing()
    return secrets.password("table/pico")


def test_the_table(password):
    usual, longest = sizes(USUAL, password), sizes(LONGEST, password)

    assert "\n".join(f"| {name} | {usual[name]} | {longest[name]} |" for name in usual) in PAGE


def test_how_many_inputs_fit_the_usual_buffer():
    too_many = next(count for count in itertools.count(1) if status(USUAL, count) > BUFFER)

    assert f"a status has room for {too_many - 1} inputs" in PAGE
