"""Takes a whole roster through a store, a batch at a time, and reports on each row in order."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from typing import Any

import msgspec

from gateway.limits import MAX_FRAME_BYTES
from ops.command_line.lookup import reading, served_content
from ops.content import builtin
from ops.game.imports.entry import MAX_BATCH, Entry, Report, refused
from ops.game.imports.intake import Judge
from ops.game.imports.roster import Line
from ops.staff.client import staff_client
from persistence.db.database import Access, Database
from persistence.errors import NoStore
from rules.content import Content

_BATCH_BYTES = MAX_FRAME_BYTES * 3 // 4

Submit = Callable[[Sequence[Entry]], Awaitable[list[Report]]]


def content_of(db: str) -> Any:
    """What the store's server runs, or ran last."""
    try:
        with reading(db) as connection:
            return served_content(connection)
    except NoStore:
        return builtin()


@asynccontextmanager
async def rehearsal(db: str, content: Content) -> AsyncIterator[Submit]:
    judge = Judge(content)
    try:
        database = Database(db, Access.READ)
    except NoStore:
        database = None

    async def submit(entries: Sequence[Entry]) -> list[Report]:
        if database is None:
            return judge.reports(None, entries)
        return await database.read(judge.reports, entries)

    with database or nullcontext():
        yield submit


@asynccontextmanager
async def for_real(db: str) -> AsyncIterator[Submit]:
    async with staff_client(db, create=True) as client:

        async def submit(entries: Sequence[Entry]) -> list[Report]:
            reply = await client.post("/v1/staff/imports", {"heroes": entries})
            return msgspec.convert(reply["heroes"], list[Report])

        yield submit


async def reports(lines: Sequence[Line], submit: Submit) -> AsyncIterator[tuple[Line, Report]]:
    firsts: dict[str, Line] = {}
    for line in lines:
        if line.entry is not None:
            firsts.setdefault(line.entry.id, line)
    done: dict[str, Report] = {}
    for batch in _batches(lines):
        entries = [line.entry for line in batch if line.entry and firsts[line.entry.id] is line]
        done.update(zip((entry.id for entry in entries), await submit(entries), strict=True))
        for line in batch:
            if line.entry is None:
                yield line, refused(*line.notes)
            else:
                yield line, _report_on(line, firsts[line.entry.id], done[line.entry.id])


def _report_on(line: Line, first: Line, report: Report) -> Report:
    if line is first:
        notes = report.notes if report.status == "skipped" else line.notes + report.notes
        return Report(report.status, report.hero, notes)
    if line.entry != first.entry:
        return refused(f"row {first.row} has the same id, with other values")
    if report.status == "refused":
        return report
    return Report("skipped", report.hero, [f"the same as row {first.row}"])


def _batches(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    start = size = 0
    for end, line in enumerate(lines, 1):
        size += len(msgspec.json.encode(line.entry))
        if size > _BATCH_BYTES or end - start == MAX_BATCH or end == len(lines):
            yield lines[start:end]
            start, size = end, 0
