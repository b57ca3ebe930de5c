import pytest

from support.practice import PracticeTable


@pytest.fixture
def table():
    table = PracticeTable()
    yield table
    assert not table.entry or table.folded() == table.state
