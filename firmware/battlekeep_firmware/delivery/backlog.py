"""The events that wait for the hub, packed into about 20 bytes of memory each."""

import bisect
from array import array
from collections import OrderedDict
from collections.abc import Iterator, MutableMapping
from typing import NamedTuple

import msgspec

from battlekeep_common.protocol.messages import Kind, Label, Seq

EventKey = tuple[str, int]
"""An event's boot and seq."""


class SavedEvent(msgspec.Struct, frozen=True, tag="event", gc=False):
    """A numbered sensor event in the outbox. Each copy that is sent is an `Event` message, with its age just then."""

    boot: Label
    seq: Seq
    input: Label
    kind: Kind
    clock: str  # The kernel's boot id. `edge_at` can only be compared with times from the same boot.
    edge_at: float = msgspec.field(name="at")

    @property
    def key(self) -> EventKey:
        return self.boot, self.seq


SEQS_PER_PAGE = 256

_Shared = tuple[str, Kind, str]
"""An event's input, kind and clock, which are the same for many."""


class _Page(NamedTuple):
    """Three columns, with a row for each event, in order of seq."""

    offsets: bytearray  # From the page's first seq.
    shared: list[_Shared]
    edges_at: "array[float]"


class Backlog(MutableMapping[EventKey, SavedEvent]):
    """Oldest first. Adding, finding or removing an event costs the same however many wait."""

    def __init__(self) -> None:
        self._pages: OrderedDict[tuple[str, int], _Page] = OrderedDict()
        self._shared: dict[_Shared, _Shared] = {}
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[EventKey]:
        for (boot, number), page in self._pages.items():
            for offset in page.offsets:
                yield boot, number * SEQS_PER_PAGE + offset

    def __getitem__(self, key: EventKey) -> SavedEvent:
        page, row = self._find(key)
        name, kind, clock = page.shared[row]
        return SavedEvent(key[0], key[1], name, kind, clock, page.edges_at[row])

    def __setitem__(self, key: EventKey, event: SavedEvent) -> None:
        number, offset = divmod(key[1], SEQS_PER_PAGE)
        if (page := self._pages.get((key[0], number))) is None:
            page = self._pages[key[0], number] = _Page(bytearray(), [], array("d"))
        shared = (event.input, event.kind, event.clock)
        row = bisect.bisect_left(page.offsets, offset)
        if offset in page.offsets:
            del page.offsets[row], page.shared[row], page.edges_at[row]
            self._count -= 1
        page.offsets.insert(row, offset)
        page.shared.insert(row, self._shared.setdefault(shared, shared))
        page.edges_at.insert(row, event.edge_at)
        self._count += 1

    def __delitem__(self, key: EventKey) -> None:
        page, row = self._find(key)
        del page.offsets[row], page.shared[row], page.edges_at[row]
        self._count -= 1
        if not page.offsets:
            del self._pages[key[0], key[1] // SEQS_PER_PAGE]
        if not self._count:
            self._shared.clear()

    def newest(self) -> EventKey | None:
        for (boot, number), page in reversed(self._pages.items()):
            return boot, number * SEQS_PER_PAGE + page.offsets[-1]
        return None

    def _find(self, key: EventKey) -> tuple[_Page, int]:
        number, offset = divmod(key[1], SEQS_PER_PAGE)
        page = self._pages.get((key[0], number))
        if page is None or (row := page.offsets.find(offset)) < 0:
            raise KeyError(key)
        return page, row
