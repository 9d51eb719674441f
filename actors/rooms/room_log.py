"""What operators read about a room. Players appear by id, since names are personal."""

import structlog

from events.base import Commit
from events.match import MatchEnded, MatchStarted
from events.room import HostChanged, PlayerJoined, PlayerLeft, RoomClosed
from persistence.apps import chosen_app
from rules.features.app import App
from rules.room.state import Room

logger = structlog.get_logger()

_REPORTED = {
    PlayerJoined,
    PlayerLeft,
    HostChanged,
    MatchStarted,
    MatchEnded,
    RoomClosed,
}


def report(room: Room, commit: Commit, app: App | None = None) -> None:
    for event in commit.events:
        if type(event) not in _REPORTED:
            continue
        log = logger.bind(stream=commit.stream, room=room.id)
        match event:
            case PlayerJoined():
                app = app or chosen_app()
                seats = app.character.character if app.character and event.hero else None
                about = seats.describe(event.character) if seats else {}
                log.info("player joined", player=event.player_id, **about)
            case PlayerLeft():
                log.info("player left", player=event.player_id, reason=event.reason)
            case HostChanged() if commit.version > 1:
                log.info("host changed", player=event.host_id)
            case MatchStarted():
                log.info("match started", match=event.match_id, mode=event.mode)
            case MatchEnded():
                log.info("match ended", outcome=event.outcome, t=commit.t)
            case RoomClosed():
                log.info("room closed")
