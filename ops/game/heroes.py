"""Looking at a hero: now, at any moment, and through its timeline."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, TypedDict

from msgspec import Meta

from actors.hero import read_hero
from events.base import Value
from events.character import Character
from events.hero import Rebalanced, XpGained, hero_stream
from events.times import to_iso
from gateway.game.views import HeroView, hero_view
from gateway.http import Refused, unless_refused
from ops.game.story.hero import renaming
from ops.game.story.telling import match_in_brief, sentences
from ops.game.story.words import Words
from ops.staff.calls import Call
from persistence.db.database import Connection
from persistence.game import roster, timeline
from persistence.game.hero_storage import rooms_in
from persistence.game.models import HERO
from persistence.game.search import By, Found
from persistence.game.timeline import KINDS, Kind, Moment
from persistence.game.timeline_index import SortKey
from persistence.integrity.health import Health, check
from persistence.projector.running import caught_up
from persistence.streams import releases, roles
from persistence.streams.remarks import Remark
from persistence.streams.replay import replay
from persistence.tasks import wait_at_most
from rules.hero.refusals import NO_SUCH_HERO
from rules.refusal import refusal

PAGE = 40
CATCH_UP_S = 2

Cursor = Annotated[str, Meta(pattern=r"^[0-9]{1,15}-[0-9]{1,12}$")]
Version = Annotated[int, Meta(ge=1, lt=2**31)]

NOT_YET = refusal("NOT_FOUND", "The hero did not exist yet at that time.")


class Entry(Value, frozen=True):
    at: str
    kind: str
    stream: str
    version: int
    sentences: list[str]
    match_id: str | None
    t: int | None
    remark: Remark | None
    content_version: str | None = None


class Page(Value, frozen=True):
    entries: list[Entry]
    next: str | None
    """Give it as `before`, for older entries."""


async def owner_of(call: Call, hero_id: str) -> str:
    player_id = await call.database.read(roster.owner_of, hero_id)
    return unless_refused(player_id or NO_SUCH_HERO)


async def character(
    call: Call, hero_id: str, *, at: int | None = None, version: int | None = None
) -> Character:
    if at is None and version is None:
        return unless_refused(await read_hero(call.node.directory, hero_id)).character
    then = await call.database.read(replay, HERO, hero_stream(hero_id), at=at, version=version)
    if then.state is None:
        await owner_of(call, hero_id)
        raise Refused(NOT_YET)
    return then.state.character


def health_of(connection: Connection, hero_id: str) -> Health:
    """Of the hero's own stream, and of the rooms that its timeline draws on."""
    found = check(connection, [hero_stream(hero_id)], refers_to=rooms_in)
    if not (found.is_partial or found.damage):
        return found
    # Not all of its rooms are known then, so take those of its player.
    held = roles.of_player(connection, roster.owner_of(connection, hero_id) or "", "room")
    more = check(connection, [], (one.stream for one in held)).damage
    return Health(list(dict.fromkeys([*found.damage, *more])), found.is_partial)


def names_by_version(connection: Connection, hero_id: str) -> dict[int, str]:
    return roster.all_names_of(connection, [hero_id]).get(hero_id, {})


def former_names(connection: Connection, hero_id: str) -> list[str]:
    """The latest first, each once, and without the present name."""
    return list(dict.fromkeys(reversed(names_by_version(connection, hero_id).values())))[1:]


async def is_current(call: Call) -> bool:
    """Gives the projections a moment, so that what was just done is there to be seen."""
    return await wait_at_most(CATCH_UP_S, caught_up(call.database))


def page(
    connection: Connection,
    hero_id: str,
    words: Words,
    *,
    kind: Kind | None = None,
    match_id: str | None = None,
    since: int | None = None,
    until: int | None = None,
    before: Cursor | None = None,
) -> Page:
    moments = timeline.page(
        connection,
        hero_id,
        PAGE + 1,
        kinds=[kind] if kind else KINDS,
        match_id=match_id,
        since=since or 0,
        until=until,
        before=SortKey(*map(int, before.split("-"))) if before else None,
    )
    names = names_by_version(connection, hero_id)
    words = replace(words, content_names=releases.names(connection))
    entries = [_entry(one, words, hero_id, match_id is None, names) for one in moments[:PAGE]]
    return Page(entries, "{}-{}".format(*moments[PAGE - 1].place) if moments[PAGE:] else None)


def _entry(
    moment: Moment, words: Words, hero_id: str, fold_match: bool, names: Mapping[int, str]
) -> Entry:
    commit, kind, match_id = moment.commit, moment.kind, moment.match_id
    if moment.is_out_of_reach:
        told = [words.say("This record is in an archive that cannot be reached now")]
    elif commit is None:
        kind, told = "damaged", [words.say("This record is damaged")]
    elif moment.summary is not None and fold_match:
        told = match_in_brief(moment.summary, words) + words.of_content(moment.content_version)
    else:
        renamed = renaming(names, commit.version)
        told = sentences(commit.events, words, hero_id, moment.room_code, moment.killer, renamed)
        if Rebalanced in map(type, commit.events):
            told += words.of_content(moment.content_version)
        paid_for = (event.match_id for event in commit.events if isinstance(event, XpGained))
        match_id = next(paid_for, match_id)
    where = (to_iso(moment.at), kind, moment.stream, moment.version)
    t = commit.t if commit else None
    return Entry(*where, told, match_id, t, moment.remark, moment.content_version)


class FoundHero(TypedDict):
    heroId: str
    playerId: str | None
    name: str | None
    by: By
    formerName: str | None
    deleted: bool
    damaged: bool
    changedAt: str | None
    hero: HeroView | None


def found_view(found: Found) -> FoundHero:
    names = {found.hero_id: found.name} if found.name else {}
    return {
        "heroId": found.hero_id,
        "playerId": found.player_id,
        "name": found.name,
        "by": found.by,
        "formerName": found.former_name,
        "deleted": found.deleted,
        "damaged": found.damaged,
        "changedAt": None if found.changed_at is None else to_iso(found.changed_at),
        "hero": hero_view(found.character, names) if found.character else None,
    }
