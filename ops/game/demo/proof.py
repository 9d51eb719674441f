"""Compares what the bots were told with what is in the store."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from events.base import Commit
from events.hero import SpSpent, XpGained, hero_stream
from events.match import XpAwarded
from events.streams import room_id_of, room_stream
from gateway.outbound import public
from ops.game.demo.cast import Bot, Party
from persistence.db.database import Connection
from persistence.streams import log
from persistence.streams.rows import Head


class Check(NamedTuple):
    good: int
    total: int
    claim: str


async def resend_everything(bots: Sequence[Bot]) -> Check:
    same = [
        await bot.client.command(acked.type, id=acked.id, **acked.fields) == acked.reply
        for bot in bots
        for acked in bot.acked
    ]
    return Check(sum(same), len(same), "commands, sent again, got their first reply")


def check_store(connection: Connection, parties: Sequence[Party]) -> Iterator[Check]:
    @cache
    def entries(stream: str) -> list[log.Entry]:
        return list(log.walk(connection, stream, Head()))

    def events(stream: str) -> Iterator[object]:
        return (event for entry in entries(stream) for event in entry.commit.events)

    once, kept, paid, earned, spent, acked_sp = [], [], 0, 0, 0, 0
    for party in parties:
        room = room_stream(room_id_of(party.match_id))
        for bot in party.bots:
            hero = hero_stream(bot.hero_id)
            ids = [entry.row.command_id for entry in entries(hero) + entries(room)]
            once += [ids.count(acked.id) == 1 for acked in bot.acked]
            for told in bot.seen:
                stored = entries(told.stream)[told.version - 1 : told.version]
                kept.append([_as_sent(entry.commit) for entry in stored] == [told.events])
            spent += sum(event.points for event in events(hero) if isinstance(event, SpSpent))
            acked_sp += sum(acked.fields.get("points", 0) for acked in bot.acked)
            paid += sum(e.amount for e in events(hero) if isinstance(e, XpGained) and e.match_id)
        earned += sum(event.amount for event in events(room) if isinstance(event, XpAwarded))
    yield Check(sum(once), len(once), "acked commands are in the log exactly once")
    yield Check(spent, acked_sp, "acked SP were spent")
    yield Check(sum(kept), len(kept), "commits that bots were shown are in the log, unchanged")
    yield Check(paid, earned, "XP earned were paid")


def _as_sent(commit: Commit) -> object:
    return msgspec.json.decode(msgspec.json.encode(public(commit).events))
