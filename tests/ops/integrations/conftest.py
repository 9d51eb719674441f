import pytest

from ops.webhooks import sender
from tests.ops.integrations.receiver import receiving


@pytest.fixture
async def receiver(monkeypatch):
    monkeypatch.setattr(sender, "FIRST_RETRY_S", 0.01)
    monkeypatch.setattr(sender, "LONGEST_RETRY_S", 0.05)
    monkeypatch.setattr(sender, "SAVE_S", 0.02)
    async with receiving() as started:
        yield started
