"""Builds the emulated machine in stages, and keeps each in the user's cache folder until its inputs change."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
CACHE = platformdirs.user_cache_path("battlekeep") / "machine"
VERSIONS_KEPT = 3
LIST_SOURCES = 'source systemd/lib/common.sh && echo "${SOURCES[@]}"'


def debian(suite):
    return _stage(f"debian-{suite}", "make-debian", [suite])


def kernel():
    return _stage("kernel", "make-kernel", [debian("bookworm")])


def pi_os(suite):
    return _stage(f"pi-os-{suite}", "make-pi-os", [debian(suite)], [HERE / "image/pi-os/add-packages"])


def install(suite, kind):
    """A root in which the installer has run. `kind` is "pi" or "not-a-pi"."""
    names = subprocess.check_output(["bash", "-c", LIST_SOURCES], cwd=CHECKOUT, text=True).split()
    sources = [file for name in names for file in _files(CHECKOUT / name)]
    system = pi_os(suite) if kind == "pi" else debian(suite)
    arguments = [system, kind, *(file.relative_to(CHECKOUT) for file in sources)]
    return _stage(f"install-{suite}-{kind}", "make-install", arguments, [*sources, *_files(HERE / "image/pi-os")])


def disk():
    """A folder with `disk`, `vmlinuz` and `initramfs`. Only Bookworm's Python has a wheel of lgpio."""
    debian("bookworm")
    with ThreadPoolExecutor() as pool:
        parts = [pool.submit(install, "bookworm", "pi"), pool.submit(kernel)]
    return _stage("disk", "make-disk", [part.result() for part in parts], _files(HERE / "guest"))


def _files(path):
    found = sorted([path, *path.rglob("*")])
    return [file for file in found if file.is_file() and "__pycache__" not in file.parts]


def _stage(name, script, arguments, files=()):
    """The folder that `image/SCRIPT FOLDER ARGUMENT...` fills. It runs again if it, they or one of `files` changed."""
    script = HERE / "image" / script
    digest = hashlib.sha256(repr(arguments).encode())
    for file in (script, *files):
        digest.update(f"{file.relative_to(CHECKOUT)}\0".encode() + file.read_bytes())
    versions = CACHE / name
    versions.mkdir(parents=True, exist_ok=True)
    folder = versions / digest.hexdigest()[:12]
    with open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            _build(name, script, arguments, versions / "unfinished").rename(folder)
        folder.touch()
        for old in sorted(versions.iterdir(), key=lambda path: path.stat().st_mtime)[:-VERSIONS_KEPT]:
            shutil.rmtree(old)
    return folder


def _build(name, script, arguments, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    log = CACHE / f"{name}.log"
    print(f"Building {name}. Its log is {log}", file=sys.stderr, flush=True)
    began_at = time.monotonic()
    with log.open("w") as output:
        command = ["bash", script, folder, *arguments]
        failed = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, umask=0o022).returncode
    if failed:
        raise RuntimeError(f"Could not build {name}:\n{log.read_text(errors='replace')[-4000:]}")
    print(f"Built {name} in {time.monotonic() - began_at:.0f} s", file=sys.stderr, flush=True)
    return folder
