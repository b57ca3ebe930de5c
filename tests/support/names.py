"""A stand-in for the machine's name look-up, so that no test sends a DNS or mDNS query."""

import socket


def resolve_only(monkeypatch, names):
    """From now on only `names` resolve, each to its address. The test may change the dict later."""
    real = socket.getaddrinfo

    def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
        return real(names.get(host, host), port, family, type, proto, flags | socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names
