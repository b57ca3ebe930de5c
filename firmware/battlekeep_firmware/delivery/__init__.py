"""Gets sensor events to the hub: the outbox on disk, and the MQTT link that empties it."""
