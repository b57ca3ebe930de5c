import subprocess
import sys
import tarfile
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.packages import CHECKOUT, sdist_faults, wheel_faults
from support.tools import program, unavailable

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))


def build(target, source, folder):
    command = [sys.executable, "-m", "hatchling", "build", "--target", target, "--directory", folder]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    (built,) = folder.iterdir()
    return built


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    program("git")
    if not (CHECKOUT / ".git").exists():
        unavailable("needs a git checkout, to know what belongs in a package")
    return build("sdist", CHECKOUT, tmp_path_factory.mktemp("sdist"))


@pytest.fixture(scope="module")
def unpacked(sdist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    subprocess.run([program("tar"), "-xzf", sdist, "--strip-components=1", "-C", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def wheel(unpacked, tmp_path_factory):
    return build("wheel", unpacked, tmp_path_factory.mktemp("wheel"))


def test_the_sdist_holds_the_source_the_hardware_and_the_installer(sdist):
    assert sdist_faults(sdist) == []


def test_a_wheel_built_from_the_sdist_holds_every_file_of_the_four_packages(wheel):
    assert wheel_faults(wheel) == []


def test_the_installer_finds_all_that_it_copies_in_an_unpacked_sdist(unpacked):
    script = 'source systemd/lib/common.sh && ls -d "${SOURCES[@]}"'
    listed = subprocess.run([program("bash"), "-c", script], cwd=unpacked, capture_output=True, text=True)

    assert (listed.returncode, listed.stderr) == (0, "")
    packages = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {"systemd", "constraints.txt", *(path.split("/")[0] for path in packages)} <= set(listed.stdout.split())


def test_the_constraints_give_each_dependency_a_version_that_the_project_allows():
    lines = (CHECKOUT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    versions = {canonicalize_name(pin.name): str(pin.specifier).removeprefix("==") for pin in pins}
    extras = PROJECT["project"]["optional-dependencies"]
    wanted = map(Requirement, PROJECT["project"]["dependencies"] + extras["pi"] + extras["test"] + extras["dev"])

    for requirement in wanted:
        version = versions.get(canonicalize_name(requirement.name))
        if requirement.name != "battlekeep":
            assert version, f"{requirement}: run .ci/refresh-constraints"
            assert version in requirement.specifier, f"{requirement}: run .ci/refresh-constraints"
    assert not versions.keys() & {"lgpio", "rpi-gpio", "rpi-lgpio", "rpi-ws281x"}, "a Pi would compile these"


def test_a_missing_file_and_litter_are_both_noticed(tmp_path):
    with tarfile.open(tmp_path / "sdist.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("battlekeep-0/docs/node_modules/x.js"))
    with zipfile.ZipFile(tmp_path / "wheel.zip", "w") as archive:
        archive.writestr("hub/x.py", "")

    assert {"lacks systemd/install.sh", "holds docs/node_modules/x.js"} <= set(sdist_faults(tmp_path / "sdist.tar"))
    assert {"lacks battlekeep_hub/tables/one-pi.toml", "holds hub/x.py"} <= set(wheel_faults(tmp_path / "wheel.zip"))
