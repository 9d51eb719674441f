from playwright.async_api import expect

from tests.support.gamer import gamer
from tests.support.waiting import PATIENCE_S

expect.set_options(timeout=PATIENCE_S * 1000)

__all__ = ["gamer"]
