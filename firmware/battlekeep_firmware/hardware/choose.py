"""Opens the pin back end that was asked for. Falling back to another would hide a broken install."""

from collections.abc import Callable
from pathlib import Path

from battlekeep_firmware.hardware import pi
from battlekeep_firmware.hardware.base import Hardware


def open_hardware(pins: str, replay: Path | None) -> tuple[Hardware, Callable[[], None]]:
    """The hardware, and what to call when the node has its wiring. A replay is always on mock pins."""
    if pins != "mock" and replay is None:
        return pi.open_lgpio() if pins == "lgpio" else pi.open_rpigpio(), lambda: None

    from battlekeep_firmware.hardware.virtual import VirtualHardware
    from battlekeep_firmware.traces.reader import load_trace

    edges = iter(load_trace(replay) if replay else ())
    virtual = VirtualHardware()
    return virtual, lambda: virtual.play(edges)
