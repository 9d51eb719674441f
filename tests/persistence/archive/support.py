"""Archives a store, and reads it in every way that a tool can."""

import asyncio
from functools import cache

from actors.runtime.receipts import digest_of
from events.times import from_iso
from persistence.accounts import privacy
from persistence.archive import opening
from persistence.archive.archiver import Archiver
from persistence.db.database import Access, Database
from persistence.game import history, timeline
from persistence.integrity import traces
from persistence.integrity.verify import verify
from persistence.mail import fates
from persistence.rooms import recordings
from persistence.streams import browsing, log, places, tail
from persistence.streams.places import Place
from persistence.streams.replay import replay_of
from persistence.streams.rows import Cause, Head
from tests.support.projections import everything
from tests.support.stores import rows

START = from_iso("2024-01-01T00:00:00Z")
HOUR_MS = 3_600_000
MATCHES = ("long-1", "long-2", "long-3", "raid-1")


def asked_by(player_id, command_id, command):
    return Cause(f"player:{player_id}", command_id, digest_of(command))


async def run(database, older_than_ms=0, to=None, now=START + HOUR_MS, **options):
    """Every step of one run."""
    archiver = Archiver(database, lambda: now, older_than_ms, to and str(to), **options)
    steps = [await archiver.step()]
    while steps[-1].next is not None:
        steps.append(await archiver.step(steps[-1].next))
    return steps


def archive(db, older_than_ms=0, to=None, **options):
    """The last step."""
    with Database(db, Access.WRITE, inline=True) as database:
        return asyncio.run(run(database, older_than_ms, to, **options))[-1]


def forget_what_was_read():
    """As a new process would."""
    opening._blobs.clear()
    opening._unpacked.clear()


def ranges(db):
    """By stream, the first and last version of each archive."""
    found = {}
    query = "SELECT stream, first_version, last_version FROM archives ORDER BY 1, 2"
    for stream, *versions in rows(db, query):
        found.setdefault(stream, []).append(tuple(versions))
    return found


def whole_log(db):
    with Database(db, Access.READ) as database, database.reading() as connection:
        return list(tail.walk(connection))


def problems(db):
    with Database(db, Access.READ) as database:
        return list(verify(database))


def portrait(db):
    with Database(db, Access.READ) as database, database.reading() as connection:
        streams = [stream for page in traces.all_streams(database) for stream in page]
        return {
            "log": list(tail.walk(connection)),
            "pages": list(_pages_of_the_log(connection)),
            "newest": tail.newest(connection),
            "findings": list(verify(database)),
            "projections": everything(database),
            **{stream: _stream(connection, stream) for stream in streams},
            **{match_id: _match(connection, match_id) for match_id in MATCHES},
            **{number: _player(connection, f"p{number}", f"h{number}") for number in (1, 2, 4)},
        }


portrait_of_original = cache(portrait)


def _pages_of_the_log(connection):
    position = tail.START
    while page := tail.read_after(connection, position, 97):
        yield page
        position = page[-1][0]


def _stream(connection, stream):
    commits = log.read(connection, stream, 0, 10**6)
    some = commits[:: len(commits) // 4 + 1]
    return {
        "commits": commits,
        "rows": [entry[:2] for entry in log.walk(connection, stream, Head())],
        "letters": [fates.of_first_letter(connection, one) for one in commits[:3]],
        "now": _state(connection, stream),
        "by version": [_state(connection, stream, version=one.version) for one in some],
        "by time": [_state(connection, stream, at=one.at - 1) for one in some],
        "places": [
            places.find(connection, {stream: Place(one.version, one.at + off)})
            for one in some
            for off in (0, 1)
        ],
    }


def _state(connection, stream, **moment):
    then = replay_of(connection, stream, **moment)
    return then.state, then.head


def _match(connection, match_id):
    page = recordings.page_of(connection, match_id)
    rest = recordings.page_of(connection, match_id, page.commits[0].version)
    return page, rest, recordings.has_ended(connection, match_id)


def _player(connection, player_id, hero_id):
    pages, before = [], None
    while not pages or before:
        page, before = browsing.history(connection, player_id, 3, before)
        pages.append(page)
    return {
        "browsed": pages,
        "exported": list(privacy.export(connection, player_id)),
        "history": list(history.history(connection, hero_id, START + 2000, START + 6000)),
        "timeline": timeline.page(connection, hero_id, 50),
    }
