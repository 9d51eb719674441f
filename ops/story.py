"""A hero's records as sentences, with each stretch of combat summed up in one."""

from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

from events import hero, room
from events.base import Event, name_of
from events.character import Stats
from events.combat import Damaged, Died, Healed, SkillUsed
from events.match import MatchEnded, MatchStarted, XpAwarded
from persistence.history import Record


def tell(
    records: Iterable[Record], hero_id: str, *, fold_combat: bool
) -> Iterator[tuple[Record, str]]:
    tally: Counter[str] = Counter()
    last_blow: Record | None = None
    for record in records:
        sentence = _sentence(record.event, hero_id)
        if sentence is None and fold_combat:
            if added := _figures(record.event, hero_id):
                tally.update(added)
                last_blow = record
            continue
        if last_blow is not None:
            yield last_blow, _summary(tally)
            tally, last_blow = Counter(), None
        yield record, sentence or _spelled_out(record.event)
    if last_blow is not None:
        yield last_blow, _summary(tally)


def _sentence(event: Event, hero_id: str) -> str | None:
    match event:
        case hero.HeroCreated():
            return f"Created as {event.base_class}"
        case hero.XpGained():
            return f"Gained {event.amount:,} XP from {event.source}, {event.xp:,} in all"
        case hero.LeveledUp():
            return f"Reached level {event.level}"
        case hero.AdvancementOpened():
            return f"May now advance to {' or '.join(event.choices)}"
        case hero.SpSpent():
            return f"Spent {event.points} SP on {event.stat}, {event.sp} left"
        case hero.SpReset():
            return f"Took back {event.refunded} SP"
        case hero.Advanced():
            return f"Advanced to {event.advanced_class}: {_stats(event.stats)}"
        case hero.Enhanced():
            return f"Enhanced to tier 2: {_stats(event.stats)}"
        case hero.Rebalanced():
            return f"Rebalanced by new content: {_stats(event.stats)}"
        case room.PlayerJoined():
            return "Joined a room"
        case room.PlayerLeft():
            return "Left the room" if event.reason == "left" else "Lost the seat by staying away"
        case room.PlayerDisconnected():
            return "Lost the connection"
        case room.PlayerReconnected():
            return "Came back"
        case room.HostChanged():
            return f"Player {event.host_id} is the host"
        case MatchStarted():
            return f"Match {event.match_id} began ({event.mode})"
        case MatchEnded():
            return f"The match ended: {event.outcome}"
        case XpAwarded():
            return f"Earned {event.amount:,} XP"
        case Died() if event.target == hero_id:
            return f"Fell to {event.source} ({event.cause})"
        case _:
            return None


def _figures(event: Event, hero_id: str) -> dict[str, int]:
    match event:
        case Damaged():
            return {"taken" if event.target == hero_id else "dealt": event.amount}
        case Healed() if event.source == hero_id:
            return {"healed": event.amount}
        case Died():
            return {"kills": 1}
        case SkillUsed():
            return {"skills": 1}
        case _:
            return {}


def _summary(tally: Counter[str]) -> str:
    labels = ("dealt", "taken", "healed", "kills", "skills")
    return "Fought: " + ", ".join(f"{label} {tally[label]:,}" for label in labels if tally[label])


def _stats(stats: Stats) -> str:
    return f"{stats.hp} HP, {stats.attack} attack every {stats.attack_interval_ms} ms"


def _spelled_out(event: Event) -> str:
    fields = msgspec.to_builtins(event)
    pairs = (f"{k}={msgspec.json.encode(v).decode()}" for k, v in fields.items() if k != "type")
    return " ".join([name_of(event), *pairs])
