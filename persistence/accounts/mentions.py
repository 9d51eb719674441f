"""A player's names in what staff wrote about others. Finding them reads all of staff's text."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Column, Connection, bindparam, func, select

from events.streams import id_of, kind_of
from persistence.accounts import access, players, privacy
from persistence.accounts.personal import NAME
from persistence.apps import app_of
from persistence.archive import commands
from persistence.db.bulk import streamed
from persistence.db.schema import commits, personal, staff_audit
from persistence.jobs.schema import job_results, jobs
from rules.mentions import Names

SHORTEST_ACCOUNT_ID = 6
"""A shorter one, such as 12, is more often something else."""
COMMON_WORD = 20
"""With nobody to look first, a name in more different texts than this is taken for a word."""


Blank = Callable[[str], tuple[str, frozenset[str]]]


class Edit(NamedTuple):
    column: Column[str]
    key: Sequence[object]
    old: str
    new: str


class Mention(NamedTuple):
    text: str
    blanked: str
    names: frozenset[str]
    player_id: str | None
    stream: str | None
    edit: Edit


def names_of(connection: Connection, player_id: str) -> list[str]:
    """Present and former, of the player and their characters, and their id at the studio."""
    app = app_of(connection)
    own = [
        stream
        for stream in _owned(connection, player_id)
        if app.character_in(stream) or app.features[kind_of(stream)].owner == "player"
    ]
    query = select(personal.c.text).where(personal.c.stream.in_(own))
    names = set(connection.scalars(query.where(func.lower(personal.c.field).endswith(NAME))))
    ways_in = access.of(connection, player_id, 0)
    for link in ways_in.links.values() if ways_in else ():
        if link.identity.kind == "custom" and len(link.identity.login) >= SHORTEST_ACCOUNT_ID:
            names.add(link.identity.login)
    return sorted(names)


def find(
    connection: Connection, player_id: str, names: Collection[str], since: int = 0
) -> list[Mention]:
    """Without the text about the player themselves, which an erasure takes whole."""
    if not names:
        return []
    blank = lru_cache(1000)(Names(names).blank)  # A bulk job repeats one text for each player.
    return [
        *_in_audit_log(connection, player_id, blank, since),
        *_in_streams(connection, player_id, blank, since),
        *_in_jobs(connection, blank),
        *_in_lists(connection, blank),
    ]


def find_unreviewed(connection: Connection, player_id: str) -> list[Mention]:
    """For a player who erases themselves. Anybody can call a hero "refund", and that must not take
    the word out of the audit log."""
    player, names = players.player(connection, player_id), names_of(connection, player_id)
    since = player.created_at if player else 0
    found = find(connection, player_id, names, since)
    counts = Counter(
        name for its in {one.text: one.names for one in found}.values() for name in its
    )
    rare = [name for name in names if counts[name] <= COMMON_WORD]
    return found if rare == names else find(connection, player_id, rare, since)


def erase(connection: Connection, found: Sequence[Mention]) -> list[str]:
    """Leaves a text that has changed since. Returns the ids of the streams that held any."""
    edits = defaultdict(list)
    for column, key, old, new in (one.edit for one in found):
        edits[column].append(
            {f"key{n}": part for n, part in enumerate(key)} | {"old": old, "new": new}
        )
    for column, rows in edits.items():
        keyed = (part == bindparam(f"key{n}") for n, part in enumerate(column.table.primary_key))
        update = column.table.update().where(*keyed, column == bindparam("old"))
        connection.execute(update.values({column: bindparam("new")}), rows)
    return list({id_of(one.stream) for one in found if one.stream})


def _in_audit_log(
    connection: Connection, player_id: str, blank: Blank, since: int
) -> Iterator[Mention]:
    entry = staff_audit.c
    is_kept = entry.player_id.is_distinct_from(player_id) | (entry.action == privacy.ERASE)
    for column in (entry.reason, entry.ticket):
        query = select(entry.id, entry.player_id, column).where(column.is_not(None), is_kept)
        for id, about, text in streamed(connection, query.where(entry.at >= since)):
            blanked, names = blank(text)
            if names:
                yield Mention(text, blanked, names, about, None, Edit(column, [id], text, blanked))


def _in_streams(
    connection: Connection, player_id: str, blank: Blank, since: int
) -> Iterator[Mention]:
    """Reasons, notes, tickets, mail, and any other personal field of a correction."""
    own, texts = set(_owned(connection, player_id)), personal.c
    query = select(*texts["stream", "version", "field", "text"]).where(
        texts.field != NAME, commands.author_of_text(connection).startswith("staff:")
    )
    if since:
        at = select(commits.c.at).filter_by(stream=texts.stream, version=texts.version)
        query = query.where(func.coalesce(at.scalar_subquery(), since) >= since)
    for *key, text in streamed(connection, query):
        blanked, names = blank(text)
        if names and key[0] not in own:
            yield Mention(text, blanked, names, None, key[0], Edit(texts.text, key, text, blanked))


def _in_jobs(connection: Connection, blank: Blank) -> Iterator[Mention]:
    """The text that an unfinished job has still to send."""

    def blanked(value: Any, figure: Any) -> Any:
        """The job's audit entry has the same fields, with null for each that is personal."""
        if isinstance(value, str) and figure is None:
            texts.append(value)
            return blank(value)[0]
        if isinstance(value, dict) and isinstance(figure, dict):
            return {key: blanked(part, figure.get(key, part)) for key, part in value.items()}
        if isinstance(value, list) and isinstance(figure, list):
            return list(map(blanked, value, figure))
        return value

    query = select(jobs.c.id, jobs.c.correction, staff_audit.c.details)
    for id, old, details in streamed(connection, query.where(staff_audit.c.id == jobs.c.audit_id)):
        texts: list[str] = []
        new = msgspec.json.encode(blanked(*map(msgspec.json.decode, (old, details)))).decode()
        edit = Edit(jobs.c.correction, [id], old, new)
        yield from (Mention(one, *blank(one), None, None, edit) for one in texts if blank(one)[1])


def _in_lists(connection: Connection, blank: Blank) -> Iterator[Mention]:
    """A name that was pasted into a job's list is kept, as an id that nobody has."""
    query = select(*job_results.c["job_id", "number", "id"]).filter_by(stream=None)
    for *key, text in streamed(connection, query):
        blanked, names = blank(text)
        if names:
            yield Mention(
                text, blanked, names, None, None, Edit(job_results.c.id, key, text, blanked)
            )


def _owned(connection: Connection, player_id: str) -> list[str]:
    return [held.stream for held in privacy.streams_of(connection, player_id) if held.owns]
