"""Spares the tests what a server does only once, but a test run would do for each of its stores."""

import pytest
import structlog
from sqlalchemy import Engine
from sqlalchemy.util import LRUCache

from persistence.db import engines


class _CompiledStatements(LRUCache):
    """SQLAlchemy's keys begin with the engine's dialect, for which its kind stands in here."""

    def get(self, key, default=None):
        return super().get((type(key[0]), *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


@pytest.fixture(scope="session", autouse=True)
def _one_compilation_for_all_stores():
    compiled, create_engine = _CompiledStatements(3000), engines.create_engine

    def sharing(*arguments, **options) -> Engine:
        return create_engine(*arguments, **options, execution_options={"compiled_cache": compiled})

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engines, "create_engine", sharing)
        yield


@pytest.fixture(scope="session", autouse=True)
def _plain_tracebacks():
    """By default structlog draws each one with its local variables, for a third of a second."""
    structlog.get_config()["processors"][-1].exception_formatter = structlog.dev.plain_traceback
