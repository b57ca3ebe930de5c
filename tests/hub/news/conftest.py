import pytest

from support.news import WebServer


@pytest.fixture
def servers():
    """Starts a WebServer with these settings."""
    started = []

    def start(*answer, **settings):
        started.append(WebServer(*answer, **settings))
        return started[-1]

    yield start
    for server in started:
        server.close()
