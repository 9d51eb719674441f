"""The Python client of a Sagwan server."""

from sagwan_client.client import Client
from sagwan_client.errors import BadReply, Refused, SagwanError, Stopped, TimedOut
from sagwan_client.feed import Feed
from sagwan_client.ids import new_command_id
from sagwan_client.leaderboards import LeaderboardEntry, LeaderboardPage, MatchPage
from sagwan_client.messages import (
    Ack,
    CatalogChanged,
    CaughtUp,
    Commit,
    Complaint,
    Disconnected,
    Event,
    GameStateSync,
    HeroInfo,
    Message,
    Missed,
    PlayerAdvanced,
    PlayerInfo,
    StreamChanged,
    Welcome,
)
from sagwan_client.staff import Staff
from sagwan_client.transport import AiohttpTransport, Socket, Transport
from sagwan_client.views import (
    Account,
    AccountLink,
    Hero,
    Login,
    Mode,
    Room,
    Seat,
    Skills,
    SpUpgrades,
    Stat,
    Stats,
)

__all__ = [
    "Account",
    "AccountLink",
    "Ack",
    "AiohttpTransport",
    "BadReply",
    "CatalogChanged",
    "CaughtUp",
    "Client",
    "Commit",
    "Complaint",
    "Disconnected",
    "Event",
    "Feed",
    "GameStateSync",
    "Hero",
    "HeroInfo",
    "LeaderboardEntry",
    "LeaderboardPage",
    "Login",
    "MatchPage",
    "Message",
    "Missed",
    "Mode",
    "PlayerAdvanced",
    "PlayerInfo",
    "Refused",
    "Room",
    "SagwanError",
    "Seat",
    "Skills",
    "Socket",
    "SpUpgrades",
    "Staff",
    "Stat",
    "Stats",
    "Stopped",
    "StreamChanged",
    "TimedOut",
    "Transport",
    "Welcome",
    "new_command_id",
]
