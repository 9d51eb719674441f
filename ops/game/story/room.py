"""Sentences for what is notable in a room, as one hero saw it."""

from events import boss, room, survivor
from events.arena import WaveCleared
from events.base import Event
from events.combat import Died, Respawned
from events.match import MatchEnded, MatchStarted, XpAwarded
from ops.game.story.words import Words


def sentence(
    event: Event, words: Words, hero_id: str, code: str | None, killer: str | None
) -> str | None:
    """`code` is the room's, and `killer` the kind of enemy behind a death, where they are known."""
    if getattr(event, "hero", hero_id) != hero_id:
        return None
    return (
        _seat(event, words, code)
        or _match(event, words, hero_id, killer)
        or _boss(event, words)
        or _survivor(event, words)
    )


def _seat(event: Event, words: Words, code: str | None) -> str | None:
    say = words.say
    place = say(f"room {code}", f"{code} 방") if code else say("the room", "방")
    match event:
        case room.PlayerJoined():
            return say(f"Joined {place if code else 'a room'}", f"{place}에 들어갔습니다")
        case room.PlayerLeft(reason="left"):
            return say(f"Left {place}", f"{place}에서 나갔습니다")
        case room.PlayerLeft(reason="repair"):
            return say(
                f"Lost the seat in {place}, whose records were damaged",
                f"기록이 손상되어 {place}이 닫혔습니다",
            )
        case room.PlayerLeft():
            return say(
                f"Lost the seat in {place} by staying away",
                f"오래 접속하지 않아 {place}에서 퇴장되었습니다",
            )
        case room.PlayerDisconnected():
            return say("Lost the connection", "연결이 끊어졌습니다")
        case room.PlayerReconnected():
            return say("Came back", "다시 접속했습니다")
        case _:
            return None


def _match(event: Event, words: Words, hero_id: str, killer: str | None) -> str | None:
    say = words.say
    match event:
        case MatchStarted(match_id=match_id):
            mode = words.term(event.mode)
            return say(
                f"{mode} match {match_id} began", f"{mode} 경기가 시작되었습니다 ({match_id})"
            )
        case MatchEnded():
            outcome = words.term(event.outcome)
            return say(f"The match ended: {outcome}", f"경기가 끝났습니다: {outcome}")
        case WaveCleared():
            return say(f"Cleared wave {event.wave}", f"{event.wave}번째 웨이브를 막았습니다")
        case XpAwarded():
            return say(f"Earned {event.amount:,} XP", f"{event.amount:,} XP를 보상으로 받았습니다")
        case Died() if event.target == hero_id:
            unknown = (
                say("the boss", "보스") if event.source == boss.BOSS else say("an enemy", "적")
            )
            enemy = words.enemy(killer) if killer else unknown
            cause = words.cause(event.cause)
            return say(f"Fell to {enemy} ({cause})", f"{enemy}에게 쓰러졌습니다 ({cause})")
        case Respawned() if event.body == hero_id:
            return say("Returned to the fight", "부활했습니다")
        case _:
            return None


def _boss(event: Event, words: Words) -> str | None:
    say = words.say
    match event:
        case boss.LairOpened(phase=phase):
            name = words.enemy(event.boss)
            practice = say(" (practice, which pays no XP)", " (연습 모드, XP 없음)")
            faced = say(
                f"Faced {name} from phase {phase}", f"{name}에게 {phase}페이즈부터 도전했습니다"
            )
            return faced + (practice if event.practice else "")
        case boss.PhaseCleared(phase=phase):
            cleared = say(f"Cleared phase {phase}", f"{phase}페이즈를 돌파했습니다")
            unpaid = say(" (no XP: practice, or paid before)", " (XP 없음: 연습이거나 이미 지급됨)")
            return cleared + ("" if event.paid else unpaid)
        case boss.DeathExplained():
            return say(
                f"The player was told: “{event.en}”", f"플레이어에게 표시된 설명: “{event.ko}”"
            )
        case _:
            return None


def _survivor(event: Event, words: Words) -> str | None:
    say = words.say
    match event:
        case survivor.CardsOffered() | survivor.AwakeningsOffered():
            cards = ", ".join(map(words.cause, event.cards))
            return say(f"Was offered {cards}", f"선택지가 나왔습니다: {cards}")
        case survivor.CardPicked(level=level):
            card = words.cause(event.card)
            if event.from_chest:
                return say(
                    f"The chest raised {card} to level {level}",
                    f"상자로 {card} 카드가 강화되었습니다 (레벨 {level})",
                )
            return say(f"Picked {card}, level {level}", f"{card} 카드를 골랐습니다 (레벨 {level})")
        case survivor.ChestOpened():
            return say("Opened a chest", "상자를 열었습니다")
        case survivor.Awakened():
            old, new = words.cause(event.active), words.cause(event.card)
            return say(f"{old} awakened into {new}", f"카드가 각성했습니다: {old} → {new}")
        case _:
            return None
