"""A picture of each of a node's cables: what is screwed into every terminal, at both of its ends."""

from collections.abc import Iterator

from battlekeep_hub.table.cables import GROUND_WIRE, WIRE_COLOURS, cables_of
from battlekeep_hub.table.drawings.svg import FAINT, INK, WARNING, box, document, pin_name, text, wire
from battlekeep_hub.table.model import Inputs, Table
from battlekeep_hub.table.wires import PULL_UP_OHMS, PULL_UP_POWER, SERIES_OHMS, cable_ground

WIDTH, PITCH = 860, 30
CABLE_HEIGHT = 8 * PITCH + 124
# Across the page: the Pi's terminals, the pull-ups' shared wire, the two breakouts, and the switches.
PI, RAIL, NEAR, FAR, SWITCH, COMMON = 150, 310, 340, 520, 590, 650
BREAKOUT = 34


def cables_svg(table: Table, node: str) -> str:
    inputs = table.nodes[node]
    cables = {
        cable: contacts
        for cable, carried in cables_of(inputs).items()
        if (contacts := {name: spec for name, spec in carried.items() if spec.sensor != "range"})
    }
    parts = [text(WIDTH / 2, 36, f"The cables of {node}", 24, bold=True, room=WIDTH - 40)]
    for row, (cable, contacts) in enumerate(cables.items()):
        drawn = "\n".join(_cable(cable, contacts, cable_ground(inputs, cable)))
        parts.append(f'<g transform="translate(0 {56 + row * CABLE_HEIGHT})">{drawn}</g>')
    bottom = 76 + len(cables) * CABLE_HEIGHT
    note = "Go by the terminals' numbers. The colours are a T568B cable's. Wires join only at a dot."
    parts += [
        text(WIDTH / 2, bottom, note if cables else "The table file gives no switch here a cable and a wire.", 14),
        text(WIDTH / 2, bottom + 22, "Never join these cables or sockets to a router.", 14, WARNING, bold=True),
    ]
    description = " ".join(f"{cable}: {', '.join(contacts)}." for cable, contacts in cables.items())
    return document(f"The cables of the Pi named {node}", description, (WIDTH, bottom + 42), parts)


def _cable(cable: str, contacts: Inputs, ground: int | None) -> Iterator[str]:
    on_wire = {spec.wire: name for name, spec in contacts.items() if spec.wire}
    top, bottom = _height(1), _height(GROUND_WIRE)
    yield box(12, 0, WIDTH - 24, CABLE_HEIGHT - 12, "#fffaf0", 1, 10)
    yield text(26, 28, cable, 20, anchor="start", bold=True, room=280)
    yield text(NEAR + BREAKOUT / 2, top - 26, "At the Pi", 13, FAINT)
    yield text(FAR + BREAKOUT / 2, top - 26, "At the toy", 13, FAINT)
    yield box(NEAR + BREAKOUT, top - 12, FAR - NEAR - BREAKOUT, bottom - top + 24, "#e3e0d8")
    yield text((NEAR + BREAKOUT + FAR) / 2, top - 26, "The cable", 13, FAINT)
    if on_wire:
        yield text(PI - 8, top - 29, f"3.3 V, pin {PULL_UP_POWER}", 13, anchor="end")
        yield _line(f"M{PI} {top - 34}H{RAIL}V{_height(max(on_wire)) - 14}", WARNING)
        yield _line(f"M{COMMON} {_height(min(on_wire))}V{bottom}H{FAR}")
    for number, colour in WIRE_COLOURS.items():
        y = _height(number)
        if name := on_wire.get(number):
            yield from _signal(y, name, contacts)
        elif number == GROUND_WIRE:
            yield text(PI - 8, y + 5, f"Ground, pin {ground}" if ground else "Ground", 13, anchor="end")
            yield _line(f"M{PI} {y}H{NEAR}")
            yield text(COMMON + 14, y + 5, "every switch's other lead", 13, FAINT, "start")
        else:
            yield text(COMMON + 14, y + 5, "not used", 13, FAINT, "start")
        yield wire(f"M{NEAR + BREAKOUT} {y}H{FAR}", colour)
    for x in (NEAR, FAR):
        yield box(x, top - 18, BREAKOUT, bottom - top + 36, "#2f7d46", 1, 4)
        yield from (text(x + BREAKOUT / 2, _height(n) + 5, str(n), 15, "#ffffff", bold=True) for n in WIRE_COLOURS)
    resistors = f"Each signal has {SERIES_OHMS} Ω in series (white), and a {PULL_UP_OHMS / 1000:g} kΩ pull-up (yellow)."
    yield text(26, bottom + 42, resistors, 13, FAINT, "start")
    if unplaced := [name for name, spec in contacts.items() if not spec.wire]:
        yield text(WIDTH - 26, 28, f"No wire given: {', '.join(unplaced)}", 13, WARNING, "end", room=480)


def _signal(y: int, name: str, contacts: Inputs) -> Iterator[str]:
    spec = contacts[name]
    yield text(PI - 8, y + 5, pin_name(spec.pin), 13, anchor="end")
    yield _line(f"M{PI} {y}H{NEAR}M236 {y}v-14H{RAIL}")
    yield box(174, y - 5, 36, 10, "#ffffff", 1.5)
    yield box(254, y - 19, 36, 10, "#f6c344", 1.5)
    blade = "l26 -3" if spec.set_level == "low" else "l24 -12"
    yield _line(f"M{FAR} {y}H{SWITCH}{blade}M{SWITCH + 26} {y}H{COMMON}")
    for x, dot_y in ((236, y), (RAIL, y - 14), (SWITCH, y), (SWITCH + 26, y), (COMMON, y)):
        yield f'<circle cx="{x}" cy="{dot_y}" r="3" fill="{INK}"/>'
    yield text(COMMON + 14, y + 5, name, 14, anchor="start", bold=True, room=WIDTH - COMMON - 36)


def _height(wire_number: int) -> int:
    return 54 + wire_number * PITCH


def _line(path: str, colour: str = INK) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
