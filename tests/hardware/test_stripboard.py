"""The stripboard is electrically right. The circuit is traced from the picture itself, as a builder would solder it."""

from xml.etree import ElementTree

import pytest

from battlekeep_common.protocol.wiring import HEADER_PINS
from battlekeep_hub.table.drawings import DRAWINGS
from battlekeep_hub.table.reader import read_table, ready_table


class Board:
    def __init__(self, svg):
        self._picture = ElementTree.fromstring(svg)

    def net_at(self, x, y):
        """The piece of copper under that hole: its strip, and how many cuts lie to its left. A link joins pieces."""
        piece = self._piece_at(x, y)
        for link in self._all("link"):
            (link_x, top), (_, bottom) = ends(link)
            if top <= y <= bottom and piece == self._piece_at(link_x, y):
                return self._piece_at(link_x, top)
        return piece

    def circuit(self):
        """Each resistor as its value and the labels of the wires at its two ends."""
        labels = {}
        for lead in self._all("lead"):
            labels.setdefault(self.net_at(*centre(lead)), []).append(words(lead))
        return sorted(
            (words(resistor), *sorted(" + ".join(labels[self.net_at(*leg)]) for leg in ends(resistor[0])))
            for resistor in self._all("resistor")
        )

    def used_holes(self):
        legs = [leg for resistor in self._all("resistor") for leg in ends(resistor[0])]
        return [*legs, *map(centre, self._all("lead") + self._all("cut"))]

    def _piece_at(self, x, y):
        assert any(left < x < right and at == y for (left, at), (right, _) in map(ends, self._all("strip")))
        return y, sum(cut_y == y and cut_x < x for cut_x, cut_y in map(centre, self._all("cut")))

    def _all(self, kind):
        return self._picture.findall(f".//*[@class='{kind}']")


def ends(line):
    return [(int(line.get(f"x{end}")), int(line.get(f"y{end}"))) for end in "12"]


def centre(group):
    circle = group.find("{*}circle")
    return int(circle.get("cx")), int(circle.get("cy"))


def words(group):
    return ": ".join(text.text for text in group.findall("{*}text"))


@pytest.mark.parametrize(
    ("name", "node"), [("one-pi", "castle"), ("all-on-one-pi", "castle"), ("two-pis", "castle"), ("two-pis", "siege")]
)
def test_each_switch_has_its_own_pull_up_and_reaches_only_its_own_pin(name, node):
    table = read_table(ready_table(name), name)
    wanted = []
    for contact, spec in table.nodes[node].items():
        if spec.sensor != "range":
            switch = f"{contact}: {spec.cable}, terminal {spec.wire}"
            wanted += [("470 Ω", f"GPIO{spec.pin}, pin {HEADER_PINS[spec.pin]}", switch)]
            wanted += [("2.2 kΩ", "3.3 V, pin 17", switch)]

    board = Board(DRAWINGS["stripboard"](table, node))

    assert board.circuit() == sorted(wanted)
    assert len(set(board.used_holes())) == len(board.used_holes()), "a hole takes one wire, and a cut hole none"
