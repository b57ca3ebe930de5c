"""Measures Battlekeep against its targets, and prints a table. See docs/performance.md."""

import argparse
import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

import battlekeep
import battlekeep_dashboard
import battlekeep_firmware
import battlekeep_hub
from benchmarks import footprint, latency, long_evening, long_history, slow_tablet
from benchmarks.children import report as children
from benchmarks.common import Bench

PARTS = {
    "latency": latency.against_a_bare_relay,
    "slow-tablet": slow_tablet.against_a_bare_page,
    "hub-memory": footprint.hub_memory,
    "history": long_history.long_history,
    "evening": long_evening.long_evening,
    "children": children.untidy_games,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    names = parser.parse_args().parts or PARTS
    if unknown := set(names) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | Result | Target | Met |\n|---|---|---|---|", flush=True)
    # As pip does when it installs. An editable install may otherwise compile itself at every start.
    for package in (battlekeep, battlekeep_dashboard, battlekeep_firmware, battlekeep_hub):
        compileall.compile_dir(package.__path__[0], quiet=1)
    missed = False
    for name in names:
        # Not in /tmp, which is often in memory and would make every sync free.
        Path("build").mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir="build") as folder, Bench(Path(folder).absolute()) as bench:
            for row in PARTS[name](bench):
                met = {True: "yes", False: "**no**", None: ""}[row.met]
                print(f"| {row.measure} | {row.result} | {row.target} | {met} |", flush=True)
                missed |= row.met is False
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
