"""The scoreboard and its HTTP API."""
