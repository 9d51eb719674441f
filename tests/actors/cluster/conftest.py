import pytest

from ops.cluster.programs import Nats
from tests.support.programs import installed


@pytest.fixture
def nats():
    with installed(Nats) as server:
        yield server


@pytest.fixture
def store(postgres):
    return postgres.new_database()
