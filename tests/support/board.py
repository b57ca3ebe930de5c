"""A table with a board that has firmware of its own."""

from support.hub import RunningHub
from support.machine_clock import MachineClock

TABLE = """
[nodes.pico]
external = true
inputs.gate = { sensor = "switch", figures = "blue-gate" }
inputs.tower-1 = { sensor = "switch", figures = "blue-tower-1" }
inputs.tower-2 = { sensor = "switch", figures = "blue-tower-2" }
"""


def hub_with_board(data, table=TABLE, **settings):
    """Not started yet. Its clock is the test's."""
    data.mkdir(exist_ok=True)
    (data / "table.toml").write_text(table)
    return RunningHub(data, **{"clock": MachineClock()} | settings)
