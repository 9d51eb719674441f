"""Sentences for the events of a hero's own stream."""

from msgspec.structs import asdict

from events import hero
from events.base import Event
from events.recovery import Recovered
from ops.game.story.words import Words
from ops.staff.sentences import ENGINE

_SOURCES = {
    "match": ("in a match", "경기에서"),
    "staff": ("from staff", "운영자 지급으로"),
    "import": ("by import", "가져오기로"),
}
_WHY = {
    "staff": ("by staff", "운영자 조치"),
    "overspent": ("more was spent than earned", "획득량보다 많이 사용함"),
    "wrong_path": ("it is not a path of this class", "기본 직업과 맞지 않음"),
    "level_too_low": ("the level is too low", "레벨 부족"),
    "not_advanced": ("the hero has not advanced", "전직하지 않음"),
    "no_such_tier": ("there is no such tier", "존재하지 않는 단계"),
}


def sentence(event: Event, words: Words) -> str | None:
    return _growth(event, words) or _correction(event, words)


def _growth(event: Event, words: Words) -> str | None:
    say = words.say
    match event:
        case hero.HeroCreated():
            name = words.hero_class(event.base_class)
            return say(f"Created as {name}", f"{name} 영웅을 만들었습니다")
        case hero.XpGained(amount=amount, xp=xp):
            source = say(*_SOURCES.get(event.source, (event.source, event.source)))
            return say(
                f"Gained {amount:,} XP {source}, {xp:,} in all",
                f"{source} {amount:,} XP를 얻었습니다 (누적 {xp:,})",
            )
        case hero.LeveledUp():
            return say(f"Reached level {event.level}", f"레벨 {event.level}에 도달했습니다")
        case hero.AdvancementOpened():
            choices = say(" or ", " 또는 ").join(map(words.hero_class, event.choices))
            return say(f"May now advance to {choices}", f"{choices} 전직이 가능해졌습니다")
        case hero.SpSpent(points=points, sp=sp):
            stat = words.term(event.stat)
            return say(
                f"Spent {points} SP on {stat}, {sp} left",
                f"{stat}에 {points} SP를 사용했습니다 (남은 SP {sp})",
            )
        case hero.SpReset(why="asked", refunded=points):
            return say(f"Took back {points} SP", f"{points} SP를 초기화했습니다")
        case hero.Advanced():
            name, stats = words.hero_class(event.advanced_class), words.stats(event.stats)
            return say(f"Advanced to {name}: {stats}", f"{name} 전직을 마쳤습니다: {stats}")
        case hero.Enhanced():
            stats = words.stats(event.stats)
            return say(f"Enhanced to tier 2: {stats}", f"2차 강화가 적용되었습니다: {stats}")
        case hero.Rebalanced():
            stats = words.stats(event.stats)
            return say(f"Rebalanced by new content: {stats}", f"밸런스가 조정되었습니다: {stats}")
        case _:
            return None


def _correction(event: Event, words: Words) -> str | None:
    say = words.say
    match event:
        case hero.XpTakenBack(amount=amount, xp=xp):
            return say(
                f"{amount:,} XP taken back, {xp:,} left",
                f"{amount:,} XP가 회수되었습니다 (누적 {xp:,})",
            )
        case hero.LevelLowered():
            return say(
                f"Lowered to level {event.level}", f"레벨이 내려갔습니다 (레벨 {event.level})"
            )
        case hero.SpReset(refunded=points):
            why = say(*_WHY[event.why])
            return say(f"{points} SP refunded ({why})", f"{points} SP가 환급되었습니다 ({why})")
        case hero.AdvancementUndone():
            name, why = words.hero_class(event.was), say(*_WHY[event.why])
            return say(
                f"Advancement to {name} undone ({why})", f"{name} 전직이 취소되었습니다 ({why})"
            )
        case hero.TierReset():
            why = say(*_WHY[event.why])
            return say(f"Back at tier 1 ({why})", f"강화 단계가 1로 돌아갔습니다 ({why})")
        case hero.Banned(until=int(until)):
            end = words.time(until)
            return say(f"The player is banned until {end}", f"{end}까지 이용이 정지되었습니다")
        case hero.Banned():
            return say("The player is banned for good", "영구적으로 이용이 정지되었습니다")
        case hero.Unbanned():
            return say("The ban is lifted", "이용 정지가 해제되었습니다")
        case hero.Noted():
            return say("Staff left a note", "운영자가 메모를 남겼습니다")
        case hero.Erased():
            return say("The player's personal data was erased", "개인정보가 삭제되었습니다")
        case Recovered():
            return ENGINE[Recovered].say(words.locale).format_map(asdict(event))
        case _:
            return None
