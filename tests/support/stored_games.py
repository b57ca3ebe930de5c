"""Compares an export with what a fixture's .json file says that its journal holds."""


def as_recorded(hub, recorded):
    """The hub's games, with the length of each log, and without the fields that came after the fixture."""
    games = [one | {"log": len(one["log"])} for one in hub.get("/api/export")["games"]]
    return [{key: game[key] for key in expected} for game, expected in zip(games, recorded, strict=True)]
