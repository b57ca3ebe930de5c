"""The machine that is being checked. Every file is read below `root`, so that a test can make up a Pi."""

import contextlib
import glob
import os
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Machine:
    root: Path = Path("/")
    uid: int = field(default_factory=lambda: os.geteuid() if hasattr(os, "geteuid") else -1)
    gids: tuple[int, ...] = field(default_factory=lambda: (os.getegid(), *os.getgroups()) if os.name == "posix" else ())
    bits: int = struct.calcsize("P") * 8

    @property
    def model(self) -> str:
        return self.read("proc/device-tree/model")

    @property
    def is_pi(self) -> bool:
        return self.model.startswith("Raspberry Pi")

    @property
    def is_pi_5(self) -> bool:
        return bool(re.match(r"Raspberry Pi (Compute Module )?5", self.model))

    @property
    def has_only_a_hub(self) -> bool:
        """Whether the installer was given the role `hub`."""
        units = {path.name for path in self.find("etc/systemd/system/battlekeep-*.service")}
        return "battlekeep-hub.service" in units and "battlekeep-node.service" not in units

    def read(self, path: str | Path) -> str:
        """Empty if it cannot be read."""
        with contextlib.suppress(OSError):
            return (self.root / path).read_text("utf-8", "replace").strip("\0 \n")
        return ""

    def find(self, pattern: str) -> list[Path]:
        # Unlike Path.glob, this passes over a folder that cannot be read, or a process that has just ended.
        return sorted(map(Path, glob.glob(pattern, root_dir=self.root)))
