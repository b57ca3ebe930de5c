"""After any damage to any file in a node's folder, nothing is lost or a notice says so. A power cut raises none."""

import os
import random
import shutil
from pathlib import Path

import msgspec
import pytest

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import Config
from battlekeep_common.protocol.wiring import InputSpec, OutputSpec
from battlekeep_firmware.delivery import outbox as outbox_module
from battlekeep_firmware.delivery.backlog import SavedEvent
from battlekeep_firmware.delivery.broker_address import read_address, save_address
from battlekeep_firmware.delivery.outbox import Outbox
from battlekeep_firmware.folder import BROKER_ADDRESS, NOTICES, OUTBOX, OUTBOX_TALLY, WIRING, claim
from battlekeep_firmware.notices import Notices
from battlekeep_firmware.saved_wiring import SavedWiring
from support.node_rig import TOWER
from support.waiting import until

FIXTURES = Path(__file__).parents[1] / "fixtures"
BROKER = BrokerUrl("castle.local")
FILES = {"lock", "broker-address", "notices", "notices.spare", "outbox", "outbox-tally", "wiring.json"}
FILES |= {"wiring-copy", "wiring-copy.spare"}


@pytest.fixture(autouse=True)
def small_and_quick(monkeypatch):
    monkeypatch.setattr(outbox_module, "COMPACT_AFTER_LINES", 40)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(outbox_module, "_sync", lambda _: None)


class Folder:
    """A node's files, opened as `Node.start` opens them."""

    def __init__(self, path, boot="boot"):
        self.path, self.boot, self.seq = path, boot, 0
        with claim(path, "castle"):
            self.notices = Notices(path / NOTICES)
            self.saved = SavedWiring(path, self.notices)
            self.outbox = Outbox(path, self.notices)
            self.address = read_address(path / BROKER_ADDRESS, BROKER)

    def sense(self, count=1):
        seqs = range(self.seq + 1, self.seq + count + 1)
        self.outbox.add([SavedEvent(self.boot, seq, "gate", "hit", "clock", seq / 3) for seq in seqs], 0)
        self.seq += count

    def deliver(self, chance, count):
        for _ in range(min(count, len(self.outbox.events))):
            self.outbox.acknowledge(chance.choice(list(self.outbox.events)[:3]), 0)
        self.outbox.tidy(0)

    def live(self, chance):
        """Changes every file."""
        pin = chance.randrange(9, 27)
        inputs = {f"gate-{self.boot}": InputSpec(sensor="switch", pin=pin)}
        self.saved.keep(Config(f"digest-{pin}", inputs, outputs={"lamp": OutputSpec(pin=27, on="hit")}), 0)
        self.notices.add(f"Something happened in {self.boot}.", 0)
        save_address(self.path / BROKER_ADDRESS, BROKER, f"127.0.0.{pin}")
        for _ in range(chance.randrange(1, 5)):
            self.deliver(chance, chance.choice([0, 5, 1000]))
            for _ in range(chance.choice([1, 3, 40])):
                self.sense(chance.choice([1, 1, 3]))
        self.deliver(chance, chance.choice([0, 0, 2, 1000]))

    def kill(self):
        self.outbox._close_file()


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def zeroed(data, start, length):
    return data[:start] + bytes(len(data[start : start + length])) + data[start + length :]


def flipped(data, at):
    return data[:at] + bytes(byte ^ 1 for byte in data[at : at + 1]) + data[at + 1 :]


DAMAGE = {
    "cut": lambda data, older, at: data[:at],
    "cut at a line's end": lambda data, older, at: data[: data.rfind(b"\n", 0, at) + 1],
    "last 4 KiB zeroed": lambda data, older, at: zeroed(data, max(0, len(data) - 4096), 4096),
    "end zeroed": lambda data, older, at: zeroed(data, at, len(data)),
    "sector zeroed": lambda data, older, at: zeroed(data, at, 512),
    "all zeroed": lambda data, older, at: bytes(len(data)),
    "bit flipped": lambda data, older, at: flipped(data, at),
    "emptied": lambda data, older, at: b"",
    "deleted": lambda data, older, at: None,
    "older copy": lambda data, older, at: older,
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_after_any_damage_nothing_is_lost_or_a_notice_says_so(tmp_path, seed):
    chance = random.Random(seed)
    for boot in ("first", "second"):
        older = contents(tmp_path / "node") if boot == "second" else None
        before = Folder(tmp_path / "node", boot)
        before.live(chance)
        before.kill()
    files = contents(before.path)
    assert files.keys() == FILES
    for name in sorted(FILES):
        for how, damage in DAMAGE.items():
            shutil.rmtree(before.path)
            before.path.mkdir()
            damaged = damage(files[name], older[name], chance.randrange(len(files[name]) or 1))
            for other, data in (files | {name: damaged}).items():
                if data is not None:
                    (before.path / other).write_bytes(data)
            # The second start shows that a notice outlives a restart.
            Folder(before.path).kill()
            after = Folder(before.path)
            after.kill()
            new = after.notices.waiting.items() - before.notices.waiting.items()
            assert after.saved.wiring == before.saved.wiring, (name, how)
            assert before.notices.waiting.items() <= after.notices.waiting.items(), (name, how)
            assert new or dict(before.outbox.events).items() <= dict(after.outbox.events).items(), (name, how)
            assert len(new) <= name.startswith(OUTBOX), (name, how)


@pytest.mark.parametrize("seed", range(6))
def test_a_power_cut_loses_no_saved_event_and_raises_no_notice(tmp_path, monkeypatch, seed):
    """Just before and after each sync, the disk may hold any mix of the sectors written since the last."""
    chance, path, crashed = random.Random(seed), tmp_path / "node", tmp_path / "crashed"
    folder = Folder(path)
    synced, tallies, safe = {}, [], set()
    replace, write_tally = os.replace, folder.outbox._write_tally

    def cut_the_power():
        written, kept = (path / OUTBOX).read_bytes(), synced[OUTBOX]
        disk = written[: chance.choice([len(written), chance.randint(len(kept), len(written))])]
        for sector in range(0, len(disk), 512):
            if chance.random() < 0.3:
                start = max(sector, len(kept))
                disk = zeroed(disk, start, max(0, sector + 512 - start))
        images.append((disk, chance.choice([*tallies, b"", bytes(256)]), safe & folder.outbox.events.keys()))

    def on_sync(handle):
        cut_the_power()
        if handle == folder.outbox._handle:
            synced[OUTBOX] = (path / OUTBOX).read_bytes()

    def on_tally(tally, sync=False):
        write_tally(tally, sync)
        tallies[:] = [*([] if sync else tallies), (path / OUTBOX_TALLY).read_bytes()]
        cut_the_power()

    def on_replace(draft, target):
        replace(draft, target)
        synced[OUTBOX] = (path / OUTBOX).read_bytes()
        cut_the_power()

    images, synced[OUTBOX], tallies[:] = [], (path / OUTBOX).read_bytes(), [(path / OUTBOX_TALLY).read_bytes()]
    with monkeypatch.context() as patch:
        patch.setattr(outbox_module, "_sync", on_sync)
        patch.setattr(folder.outbox, "_write_tally", on_tally)
        patch.setattr(os, "replace", on_replace)
        for _ in range(20):
            folder.sense(chance.choice([1, 1, 12]))
            safe.update(folder.outbox.events)
            folder.deliver(chance, chance.choice([0, 2, 30]))
    folder.kill()
    crashed.mkdir()
    for outbox, tally, waiting in images:
        (crashed / OUTBOX).write_bytes(outbox)
        (crashed / OUTBOX_TALLY).write_bytes(tally)
        after = Folder(crashed)
        after.kill()
        assert waiting <= after.outbox.events.keys()
        assert after.notices.waiting == {}


def test_a_released_nodes_folder_raises_no_notice_and_stays_in_its_formats(tmp_path):
    shutil.copy(FIXTURES / "outbox-format-1", tmp_path / OUTBOX)
    shutil.copy(FIXTURES / "wiring-format-1.json", tmp_path / WIRING)
    folder = Folder(tmp_path)
    folder.sense()
    folder.outbox.close()
    assert (folder.notices.waiting, len(folder.outbox.events), folder.saved.wiring.digest) == ({}, 4, "5be0")
    heading, *lines = (tmp_path / OUTBOX).read_bytes().splitlines()
    assert (heading, {msgspec.json.decode(line[9:])["type"] for line in lines}) == (b"battlekeep outbox 1", {"event"})


@pytest.mark.parametrize(("zeros", "notices"), [(100, 0), (4096, 1)])
def test_with_no_tally_a_zeroed_end_is_still_told_from_a_torn_write(tmp_path, zeros, notices):
    folder = Folder(tmp_path)
    folder.sense(60)
    folder.kill()
    (tmp_path / OUTBOX_TALLY).unlink()
    (tmp_path / OUTBOX).write_bytes((tmp_path / OUTBOX).read_bytes()[:-zeros] + bytes(zeros))
    assert len(Folder(tmp_path).notices.waiting) == notices


def test_a_wiring_that_the_released_node_saved_after_a_downgrade_is_the_one_used(tmp_path):
    folder = Folder(tmp_path)
    folder.live(random.Random(1))
    folder.kill()
    shutil.copy(FIXTURES / "wiring-format-1.json", tmp_path / WIRING)
    assert Folder(tmp_path).saved.wiring.digest == "5be0"


def test_a_power_cut_while_a_wiring_is_saved_does_not_bring_back_the_one_before(tmp_path, monkeypatch):
    folder = Folder(tmp_path)
    folder.live(random.Random(1))
    folder.kill()
    replace = os.replace

    def replace_and_lose_power(*paths):
        replace(*paths)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_and_lose_power)
        with pytest.raises(KeyboardInterrupt):
            folder.saved.keep(Config("newer", {"tower": InputSpec(sensor="switch", pin=TOWER)}), 0)
    assert Folder(tmp_path).saved.wiring.digest == "newer"


@pytest.mark.parametrize("pattern", ["wiring*", "notices*"])
def test_damage_to_every_copy_raises_a_notice(tmp_path, pattern):
    Folder(tmp_path).live(random.Random(1))
    for file in tmp_path.glob(pattern):
        file.write_bytes(b"")
    assert any("damaged" in text for text in Folder(tmp_path).notices.waiting.values())


def test_losing_an_outbox_in_which_nothing_waits_raises_no_notice(tmp_path):
    folder = Folder(tmp_path)
    folder.sense(3)
    folder.deliver(random.Random(1), 3)
    folder.kill()
    (tmp_path / OUTBOX).unlink()
    assert Folder(tmp_path).notices.waiting == {}


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: os.truncate(path, 30)])
def test_an_outbox_that_is_damaged_while_the_node_runs_is_written_again(tmp_path, damage):
    folder = Folder(tmp_path)
    folder.sense(3)
    damage(tmp_path / OUTBOX)
    folder.sense()
    folder.kill()
    after = Folder(tmp_path)
    assert (len(after.outbox.events), after.notices.waiting) == (4, {})


def test_a_node_whose_waiting_hits_were_zeroed_starts_and_tells_the_hub(rig):
    rig.wired()
    rig.hub.acking = False
    rig.hardware.play([(n * 0.4 - 60, TOWER, 1 - n % 2) for n in range(50)])
    until(lambda: len(rig.saved()) == 50)
    rig.stop()
    data = (rig.folder / OUTBOX).read_bytes()
    (rig.folder / OUTBOX).write_bytes(zeroed(data, len(data) - 4096, 4096))
    status = rig.start()
    (text,) = status["notices"].values()
    assert "some may be lost. Check the score" in text
    assert 0 < status["pending"] < 50
