"""Real bot play to project, and ways to look at the tables."""

import functools
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sqlalchemy import select, text

from events.base import Commit
from events.hero import HeroCreated, XpGained
from ops.content import builtin
from ops.game.simulation.stage import Plan, stage
from ops.serving.loops import run_virtually
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.projector import catalog
from persistence.projector.running import catch_up
from persistence.streams import log, tail
from persistence.streams.rows import Head, seal
from rules.hero.formulas import form_of

SHORT_PLAY = (
    Plan("arena", ("warrior", "mage"), 1, "skilled", 1, 25),
    Plan("arena", ("sniper",), 40, "novice", 2, 15),
)
EVERY_MODE = (
    *SHORT_PLAY,
    Plan("boss", ("archer", "mage"), 15, "novice", 1, 60),
    Plan("boss", ("sniper", "archmage"), 100, "skilled", 1, 140),
    Plan("survivor", ("knight",), 1, "skilled", 1, 45),
)


@functools.cache
def recorded(plans=SHORT_PLAY):
    """The log's rows after bots have played, and what each plan came to."""

    async def play(database):
        async with stage(database, builtin()) as ready:
            return [await ready.play(plan) for plan in plans]

    with (
        tempfile.TemporaryDirectory() as folder,
        Database(str(Path(folder) / "play.db"), Access.WRITE, inline=True) as database,
    ):
        with ThreadPoolExecutor(1) as elsewhere:  # The caller may be on a loop already.
            played = elsewhere.submit(run_virtually, play(database)).result()
        with database.reading() as connection:
            return [row for _, row in tail.read_after(connection, tail.START, 10**6)], played


def append(connection, rows):
    """One transaction's heads may name a stream only once."""
    heads = {row.stream: log.append(row)[1] for row in rows}
    apply(connection, [*(log.append(row)[0] for row in rows), *heads.values()])


async def filled(database, rows=None):
    await catch_up(database)
    await database.write(append, recorded()[0] if rows is None else rows)
    await catch_up(database)


def hero_rows(hero_id, *gains, at=1_000, bot=False):
    """A warrior who is made at `at`, then gains each amount, or meets each (time, event)."""
    born = HeroCreated(
        hero_id, f"p{hero_id}", "warrior", *form_of(builtin(), "warrior", None, 1), bot
    )
    rows, head, xp = [], Head(), 0
    for step in ((at, born), *gains):
        if isinstance(step, int):
            xp += step
            step = (at, XpGained(step, xp, "match"))
        commit = Commit(f"hero-{hero_id}", head.version + 1, step[0], None, step[1:])
        rows.append(seal(commit, head, "0" * 12, None))
        head = rows[-1].head
    return rows


def stream_rows(stream, *commits):
    rows, head = [], Head()
    for events in commits:
        rows.append(seal(Commit(stream, head.version + 1, 0, 0, events), head, "0" * 12, None))
        head = rows[-1].head
    return rows


def ask(database, sql):
    with database.reading() as connection:
        return [tuple(row) for row in connection.execute(text(sql))]


def everything(database):
    with database.reading() as connection:
        return {
            layout.name: set(map(tuple, connection.execute(select(layout.table))))
            for layout in catalog.builtin().layouts
        }
