import pytest

from sagwan.game import app
from sagwan.testing import Game
from tests.support.short_content import short_content


@pytest.fixture
def game():
    with Game(app, content=short_content()) as game:
        yield game
