"""Errors that a person can act on. Each message is one line that names the cause and the remedy."""


class CannotRun(Exception):
    """Something about this machine stops a command. Exit status 1."""


class BadInput(Exception):
    """Something that the user typed is wrong. Exit status 2."""
