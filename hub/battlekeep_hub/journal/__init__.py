"""The journal: every input with the facts decided from it, in one SQLite file."""
