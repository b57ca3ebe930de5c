import pytest

from support.firmware_clock import FirmwareClock
from support.node_rig import Rig


@pytest.fixture
def rig(mosquitto, tmp_path, monkeypatch):
    rig = Rig(mosquitto, tmp_path / "castle", FirmwareClock(monkeypatch))
    rig.folder.mkdir()
    yield rig
    rig.close()
