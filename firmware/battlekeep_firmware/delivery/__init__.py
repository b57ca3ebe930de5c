"""From a hit to the hub: the outbox on disk, and the link that empties it."""
