from tests.support.gamer import gamer

__all__ = ["gamer"]
