"""One run of QEMU, from power on to power off, and the serial line to guest/agent.py inside it."""

import contextlib
import itertools
import json
import socket
import subprocess
import threading
from concurrent.futures import Future

# Only a check that fails ever waits this long.
PATIENCE_S = 900
# Work that the kernel may skip. With fixed addresses, QEMU need not translate a library again for each new process.
QUICK_BOOT = "norandmaps nokaslr mitigations=off cryptomgr.notests no_timer_check tsc=reliable init_on_alloc=0"


class PowerIsOff(ConnectionError):
    pass


class Emulator:
    def __init__(self, folder, ports, closed_pins, memory_mb):
        """`folder` has the disk and the kernel. `ports` maps each of the machine's to one on our loopback."""
        self._serial, far_end = socket.socketpair()
        self._numbers = itertools.count(1)
        self._ready = Future()
        self._answers = {0: self._ready}
        self._sending = threading.Lock()
        forwards = "".join(f",hostfwd=tcp:127.0.0.1:{outer}-:{inner}" for inner, outer in ports.items())
        options = {
            "-machine": "pc,i8042=off",
            # lgpio's wheel has instructions that QEMU's default processor lacks.
            "-cpu": "Nehalem",
            "-m": str(memory_mb),
            # The machine's clock counts 1 ns for each instruction. So on a busy computer it runs slowly, but no
            # bounce grows longer and no watchdog bites.
            "-icount": "shift=0,sleep=on",
            "-display": "none",
            "-serial": "stdio",
            "-kernel": "vmlinuz",
            "-initrd": "initramfs",
            "-append": f"console=ttyS0 quiet rw panic=-1 net.ifnames=0 {QUICK_BOOT} "
            f"closed_pins={','.join(map(str, closed_pins))}",
            # When QEMU is killed, this computer keeps all that it wrote, so there is no need to sync here too.
            "-drive": "file=disk,format=raw,if=virtio,cache=unsafe",
            "-nic": f"user,model=virtio-net-pci,restrict=on,ipv6=off{forwards}",
            "-chardev": f"socket,id=agent,fd={far_end.fileno()}",
        }
        devices = ["virtio-rng-pci", "virtio-serial-pci", "virtserialport,chardev=agent"]
        # With setpriv, QEMU ends even if the checks are killed.
        command = ["setpriv", "--pdeathsig", "KILL", "qemu-system-x86_64", "-nodefaults", "-no-reboot"]
        command += itertools.chain(*options.items())
        command += [word for device in devices for word in ("-device", device)]
        with far_end, open(folder / "console.log", "a") as log:
            self._process = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, pass_fds=[far_end.fileno()]
            )
        self._reader = threading.Thread(target=self._read_answers, daemon=True)
        self._reader.start()

    def wait_for_agent(self):
        self._ready.result(PATIENCE_S)

    def ask(self, name, *arguments):
        """Call that function of the agent."""
        answer = Future()
        with self._sending:
            if self._answers is None:
                raise PowerIsOff
            number = next(self._numbers)
            self._answers[number] = answer
            self._serial.sendall(json.dumps([number, name, arguments]).encode() + b"\n")
        return answer.result(PATIENCE_S)

    def has_ended(self):
        return self._process.poll() is not None

    def kill(self):
        self._process.kill()
        self._process.wait()
        self._reader.join()

    def _read_answers(self):
        with contextlib.suppress(OSError), self._serial.makefile("rb") as lines:
            for message in (json.loads(line) for line in lines if line.endswith(b"\n")):
                answer = self._answers.pop(message["number"])
                if "error" in message:
                    answer.set_exception(RuntimeError(message["error"]))
                else:
                    answer.set_result(message["result"])
        with self._sending:
            self._serial.close()
            unanswered, self._answers = self._answers, None
        for answer in unanswered.values():
            answer.set_exception(PowerIsOff())
