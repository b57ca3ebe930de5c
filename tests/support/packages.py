"""What the sdist and the wheel must hold. As a script, it checks the two files that it is given."""

import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
PACKAGE = re.compile(r"(?:common/|firmware/|hub/|dashboard/)?(battlekeep(?:_[a-z]+)?/.+)")
IN_SDIST = re.compile(
    r"(battlekeep|common|firmware|hub|dashboard|hardware|systemd|docs|tests)/.+"
    r"|README\.md|pyproject\.toml|constraints\.txt"
)
LITTER = re.compile(r"(^|/)(node_modules|__pycache__|\.venv|\.git|\.hypothesis|\.\w+_cache|test-results)/|\.pyc$")


def tracked_files():
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=CHECKOUT, capture_output=True, text=True, check=True)
    return [name for name in listing.stdout.split("\0") if name and (CHECKOUT / name).is_file()]


def sdist_faults(path):
    with tarfile.open(path) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    return _faults(held, {name for name in tracked_files() if IN_SDIST.fullmatch(name)})


def wheel_faults(path):
    with zipfile.ZipFile(path) as archive:
        held = set(archive.namelist())
    needed = {match[1] for match in map(PACKAGE.fullmatch, tracked_files()) if match}
    strays = [f"holds {name}" for name in held if not re.match(r"battlekeep(_[a-z]+|-.+\.dist-info)?/", name)]
    return _faults(held, needed) + strays


def _faults(held, needed):
    assert needed
    return [f"lacks {name}" for name in sorted(needed - held)] + [f"holds {n}" for n in held if LITTER.search(n)]


if __name__ == "__main__":
    sdist, wheel = sys.argv[1:]
    faults = [f"The sdist {fault}" for fault in sdist_faults(sdist)]
    faults += [f"The wheel {fault}" for fault in wheel_faults(wheel)]
    if faults:
        sys.exit("\n".join(faults))
    print("ok: the sdist and the wheel hold what they need, and no litter")
