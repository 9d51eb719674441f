"""Puts sentences together: for a commit, for a whole match, and for a run of records."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from events.base import Event
from events.combat import Damaged, Died, Healed, SkillUsed
from events.hero import LeveledUp
from events.match import MatchStarted
from ops.game.story import hero, room
from ops.game.story.words import Words
from ops.staff.sentences import spelled_out
from ops.staff.words import clock
from persistence.game.timeline import MatchSummary
from persistence.streams.records import Record
from rules.text import Phrase

_FIGURES = {
    "dealt": Phrase("dealt"),
    "taken": Phrase("taken"),
    "healed": Phrase("healed"),
    "kills": Phrase("kills"),
    "falls": Phrase("falls"),
    "skills": Phrase("skills"),
    "xp": Phrase("XP"),
}


def sentences(
    events: Iterable[Event],
    words: Words,
    hero_id: str,
    code: str | None = None,
    killer: str | None = None,
    renamed: hero.Renaming | None = None,
) -> list[str]:
    """What is notable in one commit. A jump of many levels is told once."""
    events = list(events)
    top_level = max((e.level for e in events if isinstance(e, LeveledUp)), default=0)
    told = (
        hero.sentence(event, words, renamed) or room.sentence(event, words, hero_id, code, killer)
        for event in events
        if not isinstance(event, LeveledUp) or event.level == top_level
    )
    started = (event.content_version for event in events if isinstance(event, MatchStarted))
    return [*filter(None, told), *(note for one in started for note in words.of_content(one))]


def match_in_brief(match: MatchSummary, words: Words) -> list[str]:
    say, mode, size = words.say, words.term(match.mode), match.party_size
    party = say("Played {mode} in a party of {size}", mode=mode, size=size)
    played = say("Played {mode} alone", mode=mode) if size == 1 else party
    if match.outcome is None:
        end = say("still going")
    else:
        outcome, length = words.term(match.outcome), clock(match.duration_ms or 0)[:-2]
        end = say("{outcome} after {length}", outcome=outcome, length=length)
    figures = {"dealt": match.damage_dealt, "taken": match.damage_taken, "kills": match.kills}
    return [f"{played}: {end}", _fought(figures | {"falls": match.deaths, "xp": match.xp}, words)]


def tell(
    records: Iterable[Record],
    words: Words,
    hero_id: str,
    *,
    fold_combat: bool,
    names: Mapping[int, str] = {},
) -> Iterator[tuple[Record, str]]:
    """With `fold_combat`, each stretch of it is summed up in one sentence."""
    if not fold_combat:
        for record in records:
            told = sentences(
                [record.event], words, hero_id, renamed=hero.renaming(names, record.version)
            )
            yield record, told[0] if told else spelled_out(record.event)
        return
    tally: Counter[str] = Counter()
    last_blow: Record | None = None
    for _, group in groupby(records, key=lambda record: (record.stream, record.version)):
        commit = list(group)
        for record in commit:
            if added := _figures(record.event, hero_id):
                tally.update(added)
                last_blow = record
        renamed = hero.renaming(names, commit[0].version)
        told = sentences((record.event for record in commit), words, hero_id, renamed=renamed)
        if told and last_blow is not None:
            yield last_blow, _fought(tally, words)
            tally, last_blow = Counter(), None
        yield from ((commit[0], sentence) for sentence in told)
    if last_blow is not None:
        yield last_blow, _fought(tally, words)


def _figures(event: Event, hero_id: str) -> dict[str, int]:
    match event:
        case Damaged():
            return {"taken" if event.target == hero_id else "dealt": event.amount}
        case Healed() if event.source == hero_id:
            return {"healed": event.amount}
        case Died() if event.target != hero_id:
            return {"kills": 1}
        case SkillUsed() if event.source == hero_id:
            return {"skills": 1}
        case _:
            return {}


def _fought(tally: Mapping[str, int], words: Words) -> str:
    parts = [
        f"{words.say(label)} {tally[key]:,}" for key, label in _FIGURES.items() if tally.get(key)
    ]
    if not parts:
        return words.say("No blows were exchanged")
    return words.say("Fought: ") + ", ".join(parts)
