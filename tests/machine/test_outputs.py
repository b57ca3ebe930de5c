import pytest

from machine.pi import PINS, ready_table

BEACON = 20
TABLE = f"""{ready_table("one-pi")}
[nodes.castle.outputs]
beacon = {{ pin = {BEACON}, on = "hit", side = "blue", ms = 500 }}
"""


def test_a_kernel_line_pulses_for_a_hit_on_its_side_and_is_low_otherwise(machine):
    machine.use_table(TABLE)
    machine.until(lambda: "output" in machine.line(BEACON), "the node to take the output's pin")
    machine.new_game(options={"free_fire": True})
    machine.act(type="start")

    assert machine.watch(BEACON, 3, while_opening=[PINS["shield-1"]]) == [[0, 0]]
    (_, before), (rose_at, high), (fell_at, after) = machine.watch(BEACON, 3, while_opening=[PINS["gate"]])

    assert machine.fallen() == {"red-shield-1", "blue-gate"}
    assert (before, high, after) == (0, 1, 0)
    # By the machine's clock, which counts instructions.
    assert fell_at - rose_at == pytest.approx(0.5, abs=0.25)
