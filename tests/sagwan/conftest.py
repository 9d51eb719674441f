from functools import partial

import pytest

from tests.actors.cluster.conftest import nats  # noqa: F401
from tests.sagwan import shop


@pytest.fixture
def open_shop(serve):
    return partial(serve, app=shop.app)
