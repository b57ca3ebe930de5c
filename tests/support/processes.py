"""Runs the `battlekeep` command in a subprocess."""

import os
import subprocess
import sys

from battlekeep_common.protocol.broker_url import BrokerUrl
from support.hub import Api
from support.tools import free_port, listening
from support.waiting import until

BATTLEKEEP = (sys.executable, "-m", "battlekeep")


def run(*arguments, **environment):
    command = [*BATTLEKEEP, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, env=os.environ | environment)


class HubProcess(Api):
    def __init__(self, data, *flags, log):
        self.data, self.log = data, log
        self.port, self.mqtt_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.flags = ["--data", data, "--host", "127.0.0.1", "--port", self.port, "--mqtt-port", self.mqtt_port, *flags]
        self.environment = {}
        self.process = None

    def spawn(self):
        with self.log.open("a") as log:
            command = [*BATTLEKEEP, "hub", "--no-browser", *map(str, self.flags)]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | self.environment)

    def start(self):
        self.spawn()
        until(lambda: self.process.poll() is not None or listening(self.port), 60, "the hub to listen")
        assert self.process.poll() is None, self.log.read_text()
        self.state()
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def broker_url(self, node):
        return BrokerUrl.parse(run("pair", node, "--data", self.data).stdout)
