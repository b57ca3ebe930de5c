"""Rebuild hardware/drawings/. It needs the package's `dev` extra, and OpenSCAD."""

import argparse
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from generators.circuits import circuits
from generators.mounts import BadModel, mounts
from generators.target import switch_under_a_target

from battlekeep_hub.table import drawings as from_table
from battlekeep_hub.table.reader import read_table, ready_table

DRAWINGS = Path(__file__).parent / "drawings"
READY_TABLES = ("one-pi", "all-on-one-pi", "two-pis")


def of_ready_tables() -> Iterator[tuple[str, str]]:
    for name in READY_TABLES:
        table = read_table(ready_table(name), name)
        for node in table.nodes:
            for kind, draw in from_table.DRAWINGS.items():
                yield f"{kind}-{name}-{node}.svg", draw(table, node)


def is_current(path: Path, drawing: str) -> bool:
    """Ignores a mount's pixels, which vary with OpenSCAD's version. The SVG holds a hash of the model instead."""
    pixels = re.compile(r'base64,[^"]+')
    return path.exists() and pixels.sub("", path.read_text(encoding="utf-8")) == pixels.sub("", drawing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="build everything, write nothing, fail if any is stale")
    check = parser.parse_args().check
    if not shutil.which("openscad"):
        sys.exit("OpenSCAD is not on the PATH. Install it: sudo apt install openscad")
    try:
        drawings = {DRAWINGS / name: drawing for name, drawing in (*of_ready_tables(), *circuits(), *mounts())}
    except BadModel as error:
        sys.exit(str(error))
    drawings[DRAWINGS / "switch-under-a-target.svg"] = switch_under_a_target()
    left_over = set(DRAWINGS.glob("*.svg")) - drawings.keys()
    if check:
        stale = left_over | {path for path, drawing in drawings.items() if not is_current(path, drawing)}
        if stale:
            sys.exit(f"Stale: {', '.join(sorted(path.name for path in stale))}. Run: python hardware/draw.py")
    else:
        for path in left_over:
            path.unlink()
        for path, drawing in drawings.items():
            path.write_text(drawing, encoding="utf-8", newline="\n")
    print(f"{len(drawings)} drawings are up to date.")


if __name__ == "__main__":
    main()
