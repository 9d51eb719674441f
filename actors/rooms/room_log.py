"""What operators read about a room. Players appear by id, since names are personal."""

import msgspec
import structlog

from events.base import Commit
from events.match import MatchEnded, MatchStarted
from events.room import HostChanged, PlayerAdvanced, PlayerJoined, PlayerLeft, RoomClosed
from rules.room.state import Room

logger = structlog.get_logger()

_REPORTED = {
    PlayerJoined,
    PlayerLeft,
    PlayerAdvanced,
    HostChanged,
    MatchStarted,
    MatchEnded,
    RoomClosed,
}


def report(room: Room, commit: Commit) -> None:
    for event in commit.events:
        if type(event) not in _REPORTED:
            continue
        log = logger.bind(stream=commit.stream, room=room.id)
        match event:
            case PlayerJoined(character=hero):
                log.info(
                    "player joined",
                    player=event.player_id,
                    hero=hero.id,
                    **{"class": hero.base_class},
                    level=hero.level,
                    sp=msgspec.to_builtins(hero.sp_upgrades),
                    advanced=hero.advanced_class is not None,
                    advanced_class=hero.advanced_class,
                    tier=hero.tier,
                )
            case PlayerAdvanced():
                log.info(
                    "player advanced" if event.tier == 1 else "player enhanced",
                    player=event.player_id,
                    advanced_class=event.advanced_class,
                    tier=event.tier,
                )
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
