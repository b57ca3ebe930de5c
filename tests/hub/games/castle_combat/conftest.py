import pytest

from support.castle import Table


@pytest.fixture
def table():
    table = Table()
    yield table
    if table.entry:
        assert table.folded() == table.state


@pytest.fixture
def firing(table):
    """Red has rolled 5, long enough ago that nothing is still rolling."""
    table.start()
    table.red_rolls(2, 3)
    table.wait(10)
    return table
