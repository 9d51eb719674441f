"""Any event, in a sentence for support."""

from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
import structlog

from events import room
from events.base import Event, name_of
from events.mail import LetterBounced
from events.match import MatchEnded, MatchStarted, Seeded
from events.recovery import Recovered, Restored
from ops.staff.words import Words
from rules.features.app import App
from rules.text import Text

logger = structlog.get_logger()

ENGINE: dict[type[Event], Text] = {
    room.RoomCreated: Text("Room {code} was opened for {mode}", "{mode} 방이 열렸습니다 ({code})"),
    room.PlayerJoined: Text("{player_id} joined the room", "{player_id} 님이 방에 들어왔습니다"),
    room.PlayerDisconnected: Text(
        "{player_id} lost the connection", "{player_id} 님의 연결이 끊어졌습니다"
    ),
    room.PlayerReconnected: Text("{player_id} came back", "{player_id} 님이 다시 접속했습니다"),
    room.CharacterChanged: Text(
        "The character of {player_id} changed", "{player_id} 님의 캐릭터가 바뀌었습니다"
    ),
    room.HostChanged: Text("{host_id} is the host", "{host_id} 님이 방장이 되었습니다"),
    room.RoomClosed: Text("The room was closed", "방이 닫혔습니다"),
    MatchStarted: Text(
        "Match {match_id} of {mode} began", "{mode} 경기가 시작되었습니다 ({match_id})"
    ),
    Seeded: Text("The match got its random seed", "경기의 난수 시드가 정해졌습니다"),
    LetterBounced: Text(
        "{receiver} refused {letter}: {code}", "{receiver}에서 {letter} 요청을 거절했습니다: {code}"
    ),
    Restored: Text("Set to an earlier state", "이전 상태로 되돌렸습니다"),
    Recovered: Text(
        "Repaired after damage; versions {lost_from} to {lost_to} are lost",
        "손상된 기록을 복구했습니다 (버전 {lost_from}~{lost_to} 유실)",
    ),
}
_LEAVINGS = {
    "left": Text("{player_id} left the room", "{player_id} 님이 방에서 나갔습니다"),
    "timeout": Text(
        "{player_id} lost the seat by staying away",
        "{player_id} 님이 오래 접속하지 않아 퇴장되었습니다",
    ),
    "repair": Text(
        "{player_id} lost the seat, since the room was damaged",
        "방의 기록이 손상되어 {player_id} 님이 퇴장되었습니다",
    ),
}
_ENDINGS = {
    "victory": Text("The match ended: victory", "경기가 끝났습니다: 승리"),
    "defeat": Text("The match ended: defeat", "경기가 끝났습니다: 패배"),
    "abandoned": Text("The match ended: abandoned", "경기가 끝났습니다: 중단"),
}


def sentence(event: Event, app: App, words: Words) -> str:
    """Its personal text must have been revealed. Without a sentence, its name and its fields."""
    tell = _sentences_of(app).get(type(event))
    try:
        told = (
            _filled(tell, event, words) if isinstance(tell, Text) else tell and tell(event, words)
        )
    except Exception:  # A mistake in a feature's sentence must not hide the history.
        logger.exception("sentence failed", type=name_of(event))
        told = None
    return told or spelled_out(event)


def spelled_out(event: Event) -> str:
    fields = msgspec.to_builtins(event)
    pairs = (f"{k}={msgspec.json.encode(v).decode()}" for k, v in fields.items() if k != "type")
    return " ".join([name_of(event), *pairs])


def _filled(template: Text, event: Event, words: Words) -> str:
    return template.say(words.locale).format_map(msgspec.structs.asdict(event))


@cache
def _sentences_of(app: App) -> dict[type[Event], Text | Callable[[Any, Words], str | None]]:
    found: dict[type[Event], Text | Callable[[Any, Words], str | None]] = {
        **ENGINE,
        room.PlayerLeft: lambda event, words: _filled(_LEAVINGS[event.reason], event, words),
        MatchEnded: lambda event, words: _filled(_ENDINGS[event.outcome], event, words),
    }
    for feature in app.features.values():
        for source in (feature, *feature.parts):
            found |= source.sentences
    return found
