"""What the tests of a studio's features need. `docs/testing.md` shows each name in use."""

from sagwan.testing.bot import Bot
from sagwan.testing.decisions import given
from sagwan.testing.game import Game, Player
from sagwan.testing.history import History
from sagwan.testing.matches import given_match
from sagwan.testing.simulation import simulate
from sagwan.testing.simulator.environment import START
from sagwan_client import Refused

__all__ = [
    "START",
    "Bot",
    "Game",
    "History",
    "Player",
    "Refused",
    "given",
    "given_match",
    "simulate",
]
