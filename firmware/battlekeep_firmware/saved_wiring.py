"""The node's saved wiring, which lets it start sensing without the hub.

It is saved in `wiring.json`, which every release reads, and in a checksummed copy, from which that file is mended.
"""

import logging
import math
from pathlib import Path
from typing import Literal

import msgspec

from battlekeep_common.protocol.messages import Config, Label
from battlekeep_common.protocol.wiring import InputSpec, OutputSpec
from battlekeep_common.system.files import set_aside, write_whole
from battlekeep_common.system.kept_twice import KeptTwice
from battlekeep_firmware.folder import DISK_REMEDY, WIRING, WIRING_COPY
from battlekeep_firmware.notices import CHECK_THE_SCORE, Notices

log = logging.getLogger(__name__)

RETRY_S = 2.0


class Wiring(msgspec.Struct, frozen=True):
    format: Literal[1]
    digest: Label | None
    inputs: dict[Label, InputSpec]
    outputs: dict[Label, OutputSpec] | None = None  # None if the first release saved it.


def read_wiring(path: Path) -> Wiring:
    """Raises OSError or ValueError."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=Wiring)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(str(error)) from error


class SavedWiring:
    def __init__(self, folder: Path, notices: Notices) -> None:
        self.due_at = math.inf  # When to call `write` again, after it has failed.
        self._path = folder / WIRING
        self._copy = KeptTwice(folder / WIRING_COPY, Wiring)
        self._damaged = False
        self._disk_problem: str | None = None
        found, copy = None, self._copy.load()
        try:
            found = read_wiring(self._path)
        except FileNotFoundError:
            pass
        except (OSError, ValueError):
            self._damaged = True
        # The first release does not update the copy, so after a downgrade its file is the newer.
        downgraded = found and copy and found.outputs is None and found.inputs != copy.inputs
        self.wiring = found if copy is None or downgraded else copy
        if self.wiring is None and (self._damaged or self._copy.exists()):
            notices.add(
                f"Its saved wiring was damaged, so nothing was sensed until the hub sent it again. {CHECK_THE_SCORE}", 0
            )
        elif self.wiring != found:
            log.warning("%s is damaged, missing or out of date, and is mended from its copy", self._path)
        if self._damaged or not self.wiring == found == copy:
            self.write(0.0)

    def problems(self) -> list[str]:
        return [self._disk_problem] if self._disk_problem else []

    def keep(self, config: Config, now: float) -> None:
        """Writes only when the wiring differs, so that opening the sensors page does not wear the SD card."""
        if self.wiring is None or (self.wiring.inputs, self.wiring.outputs) != (config.inputs, config.outputs):
            # `watch` is off after a restart, so a digest that was made with it on would be untrue then.
            self.wiring = Wiring(1, None if config.watch else config.digest, config.inputs, config.outputs)
            self.write(now)

    def write(self, now: float) -> None:
        try:
            if self._damaged:
                set_aside(self._path)
                self._damaged = False
            if self.wiring:
                # The copy is the one believed at the next start, so it goes first.
                self._copy.save(self.wiring)
                write_whole(self._path, msgspec.json.encode(self.wiring))
        except OSError as error:
            self.due_at = now + RETRY_S
            self._disk_problem = (
                f"The wiring cannot be saved on this node's disk ({error.strerror}), so after a restart it will "
                f"need the hub. {DISK_REMEDY}"
            )
        else:
            self.due_at, self._disk_problem = math.inf, None
