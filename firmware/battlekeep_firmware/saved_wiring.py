"""The node's saved wiring, which lets it start sensing without the hub."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from battlekeep_common.protocol.messages import Config, Label
from battlekeep_common.protocol.wiring import InputSpec, OutputSpec
from battlekeep_common.system.files import set_aside, write_whole
from battlekeep_firmware.folder import DISK_REMEDY, RETRY_S, WIRING
from battlekeep_firmware.notices import CHECK_THE_SCORE, Notices


class Wiring(msgspec.Struct, frozen=True):
    format: Literal[1]
    digest: Label | None
    inputs: dict[Label, InputSpec]
    outputs: dict[Label, OutputSpec] | None = None


def read_wiring(path: Path) -> Wiring:
    """Raises OSError or ValueError."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=Wiring)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(str(error)) from error


class SavedWiring:
    def __init__(self, folder: Path, notices: Notices) -> None:
        self.wiring: Wiring | None = None
        self.due_at = math.inf  # When to call `save` again, after it has failed.
        self._path = folder / WIRING
        self._disk_problem: str | None = None
        try:
            self.wiring = read_wiring(self._path)
        except FileNotFoundError:
            pass
        except (OSError, ValueError):
            notices.add(
                f"Its saved wiring was damaged, so nothing was sensed until the hub sent it again. {CHECK_THE_SCORE}", 0
            )
            with suppress(OSError):
                set_aside(self._path)

    def problems(self) -> list[str]:
        return [self._disk_problem] if self._disk_problem else []

    def keep(self, config: Config, now: float) -> None:
        """Saves only a wiring that differs, so that opening the Sensors page does not wear the SD card."""
        if self.wiring is None or (self.wiring.inputs, self.wiring.outputs) != (config.inputs, config.outputs):
            # The digest also covers `watch`, which is off after a restart. With no digest, the hub sends its config.
            self.wiring = Wiring(1, None if config.watch else config.digest, config.inputs, config.outputs)
            self.save(now)

    def save(self, now: float) -> None:
        try:
            write_whole(self._path, msgspec.json.encode(self.wiring))
        except OSError as error:
            self.due_at = now + RETRY_S
            self._disk_problem = (
                f"The wiring cannot be saved on this node's disk ({error.strerror}), so after a restart it will "
                f"need the hub. {DISK_REMEDY}"
            )
        else:
            self.due_at, self._disk_problem = math.inf, None
