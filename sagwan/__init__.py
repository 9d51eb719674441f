"""All that a studio imports to build a game on Sagwan. `docs/features.md` describes each name.

`sagwan.game` has the built-in game's features, and `sagwan.testing` what their tests need.
"""

from sagwan import shadowing  # noqa: F401 (it must look before anything else is imported)

# isort: split
from events.base import Commit, Event, Value
from events.mail import Letter, LetterBounced
from events.match import MatchEnded, MatchStarted
from events.recovery import Recovered, Restored
from events.room import PlayerJoined, PlayerLeft
from gateway.caller import Caller
from ops.staff.words import Words
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, Time, View, on
from rules.features.app import App
from rules.features.context import Context, Decision, MatchContext, Send
from rules.features.feature import Feature, Problem
from rules.features.folding import BadApp
from rules.features.messages import Command, Control, Correction, Id
from rules.features.personal import Name, Personal
from rules.leaderboards.board import Leaderboard
from rules.refusal import Refusal, refusal
from rules.room.parts import MatchPart
from rules.room.state import Room
from rules.text import Phrase, Text, meaning, plural, worded

__all__ = [
    "App",
    "BadApp",
    "Caller",
    "Command",
    "Commit",
    "Context",
    "Control",
    "Correction",
    "Decision",
    "Event",
    "Feature",
    "Id",
    "Leaderboard",
    "Letter",
    "LetterBounced",
    "MatchContext",
    "MatchEnded",
    "MatchPart",
    "MatchStarted",
    "Name",
    "Personal",
    "Phrase",
    "PlayerJoined",
    "PlayerLeft",
    "Problem",
    "Projection",
    "Recovered",
    "Refusal",
    "Restored",
    "Room",
    "Rows",
    "Send",
    "Stamp",
    "TableRow",
    "Text",
    "Time",
    "Value",
    "View",
    "Words",
    "meaning",
    "on",
    "plural",
    "refusal",
    "worded",
]
