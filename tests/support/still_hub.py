"""A hub that opens its data folder as the real one does, but has no broker or web server, and so starts quickly."""

import json

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_hub.access.secrets import Secrets
from battlekeep_hub.hub import Hub
from battlekeep_hub.table.file import TableFile
from support.machine_clock import MachineClock


class StillHub(Hub):
    def __init__(self, data):
        Secrets(data).create_missing()
        # Nothing connects to this address.
        super().__init__(data, TableFile(data, None, fall_back=True), BrokerUrl("127.0.0.1", 1), MachineClock())

    def __enter__(self):
        self._loop.start()
        self._store.backups.start()
        return self

    def __exit__(self, *_):
        self.stop()
        # `stop` gives up on a thread that a busy machine holds back.
        self._loop._thread.join()
        self._store.backups._thread.join()
        self._store.close()

    def state(self):
        return json.loads(self.feed.latest()[1])

    def texts(self):
        return [problem["text"] for problem in self.state()["problems"]]
