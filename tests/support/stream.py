import http.client
import json
from urllib.parse import urlsplit


class Stream:
    """A client of /api/stream."""

    def __init__(self, url):
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)
        self.connection.request("GET", "/api/stream")
        self.response = self.connection.getresponse()

    def event(self):
        """The next event's name and bytes."""
        fields = {}
        while line := self.response.readline().rstrip():
            name, _, value = line.partition(b": ")
            fields[name] = value
        return fields.get(b"event"), fields[b"data"]

    def state(self):
        while True:
            name, data = self.event()
            if name is None:
                return json.loads(data)

    def close(self):
        self.response.close()
        self.connection.close()
