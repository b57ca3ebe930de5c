"""The least that any durable hub must do: paho in, one synced SQLite commit, a socket out, an acknowledgement."""

import socket
import sqlite3
import sys

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

broker_port, screen_port, path = sys.argv[1:]
db = sqlite3.connect(path, isolation_level=None)
# The same WAL length as the hub's, since a reused WAL syncs faster than a growing one.
db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 200")
db.execute("CREATE TABLE events (payload)")
for _ in range(250):
    db.execute("INSERT INTO events VALUES ('')")
screen = socket.create_connection(("127.0.0.1", int(screen_port)))
screen.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def relay(client, _data, message):
    db.execute("INSERT INTO events VALUES (?)", (message.payload,))
    screen.sendall(message.payload + b"\n")
    client.publish("battlekeep/v1/bare/castle/ack", message.payload, qos=1)


client = Client(CallbackAPIVersion.VERSION2)
client.on_socket_open = lambda _client, _data, sock: sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
client.on_connect = lambda *_: client.subscribe("battlekeep/v1/bare/castle/event", 1)
client.on_subscribe = lambda *_: screen.sendall(b"ready\n")
client.on_message = relay
client.connect("127.0.0.1", int(broker_port))
client.loop_forever()
