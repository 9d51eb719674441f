"""Folds one stream's commits into the rows of its projections."""

from collections.abc import Iterator, Sequence
from typing import Self

import msgspec
from sqlalchemy import Connection

from events.base import Event, name_of
from events.streams import id_of, kind_of
from persistence.db.changes import Change
from persistence.errors import Damaged, TooNew
from persistence.integrity import quarantine
from persistence.projector import ledger
from persistence.projector.catalog import Catalog, Entry
from persistence.projector.definition import Forgotten, Layout, Projection, TableRow
from persistence.projector.ledger import Cursor, Problem
from persistence.streams import log
from persistence.streams.rows import Head, Row, unseal

_decode_memories = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Folding:
    """The projections' state for one stream. Unless it is `new`, it replaces the stream's rows."""

    def __init__(self, catalog: Catalog, stream: str, *, new: bool = False) -> None:
        self.stream, self.head, self._codec = stream, Head(), catalog.app.codec
        self.problems: list[Problem] = []
        """The problems that are not yet stored."""
        self.moved = False
        """Whether it has folded a commit, and not merely read its cursor."""
        self._entries = catalog.followers.get(kind_of(stream), [])
        self._handlers = catalog.handlers.get(kind_of(stream), {})
        # Without any projection that has failed on this stream, or that waits for a rebuild.
        self._running: dict[Entry, Projection] = {entry: entry.kind() for entry in self._entries}
        self._changed: dict[tuple[Entry, Layout, object], TableRow] = {}
        self._latest: dict[Entry, TableRow] = {}
        """Each one's last row in `_changed`. Most change one row again and again."""
        self._afresh = not new
        self._resumed = self._forgot = self._stopped = False

    @classmethod
    def resumed(cls, catalog: Catalog, cursor: Cursor) -> Self:
        """Raises `msgspec.DecodeError` if the cursor is damaged."""
        self = cls(catalog, cursor.stream)
        self.head, self._afresh, self._resumed = Head(cursor.version, cursor.hash), False, True
        memories = _decode_memories(cursor.memory)
        self._running = {
            entry: entry.decode(memories[entry.edition])
            for entry in self._entries
            if entry.edition in memories
        }
        return self

    @classmethod
    def of_log(
        cls, connection: Connection, catalog: Catalog, stream: str, version: int | None = None
    ) -> Self:
        """The whole stream, or up to `version`. A damaged one gives no rows, only a problem.

        One with an event of a newer release gives the rows up to it, and a problem.
        """
        self = cls(catalog, stream)
        if (damage := quarantine.finding(connection, stream)) is not None:
            self._give_up(ledger.QUARANTINE, damage)
            return self
        if self.idle:
            return self
        try:
            for _, row, commit in log.walk(connection, stream, Head()):
                if version is not None and row.version > version:
                    break
                self.fold(row, commit.events)
        except Damaged as error:
            self._give_up(ledger.DAMAGE, error)
        except TooNew as error:
            self._stopped = True
            self.problems.append(
                Problem(stream, ledger.TOO_NEW, error.version, _storable(error.problem))
            )
        return self

    @property
    def editions(self) -> set[str]:
        return {entry.edition for entry in self._running}

    @property
    def idle(self) -> bool:
        """Whether no projection follows this stream now, so that its commits need not be read."""
        return not self._running

    def take(self, row: Row) -> None:
        """Raises `Damaged` unless the row is the stream's next, or `TooNew`."""
        self.fold(row, unseal(row, self.head, self._codec).events)

    def fold(self, stamp: Row, events: tuple[Event, ...]) -> None:
        """For a commit that is known to be the stream's next."""
        for event in events:
            for entry, handle in self._handlers.get(type(event), ()):
                if (memory := self._running.get(entry)) is None:
                    continue
                try:
                    for row in handle(memory, event, stamp) or ():
                        if row is not self._latest.get(entry):
                            layout, self._latest[entry] = entry.layouts[type(row)], row
                            self._changed[entry, layout, layout.key_of(row)] = row
                except Exception as error:
                    if isinstance(error, Forgotten) and self._resumed:
                        del self._running[entry]
                        self._forgot = True
                    else:  # A retry would only raise the same error.
                        problem = f"it failed on {name_of(event)}: {error!r}"
                        self._fail(entry, stamp.version, problem)
        self.head, self.moved = stamp.head, True

    def rows(self) -> list[tuple[Layout, Sequence[object]]]:
        """The rows that have changed since `drain`, each once."""
        rows = []
        for (entry, layout, _), row in self._changed.items():
            try:
                if entry in self._running:
                    rows.append((entry, layout, layout.values(row)))
            except (msgspec.ValidationError, OverflowError) as error:
                self._fail(entry, self.head.version, f"a row of {layout.name} is unfit: {error}")
        return [(layout, values) for entry, layout, values in rows if entry in self._running]

    def cursor(self) -> Cursor:
        return self._cursor_with(self._trimmed())

    def drain(self) -> tuple[list[Change], list[Problem]]:
        """The changes to write in one transaction, and the new problems that they record.

        It then stands as if it had been resumed from the cursor among them.
        """
        changes: list[Change] = [(layout.put, values) for layout, values in self.rows()]
        changes += self._clearing()
        changes += [(ledger.put_problem, problem) for problem in self.problems]
        if self._forgot:
            changes.append(ledger.enqueue(self.stream, "forgotten"))
        self._running, problems = self._trimmed(), self.problems
        if self.head.version or problems:
            changes.append((ledger.put_cursor, self._cursor_with(self._running)))
        else:
            changes.append(ledger.drop_cursor(self.stream))
        self._changed, self._latest, self.problems = {}, {}, []
        self._afresh = self._forgot = self.moved = False
        self._resumed = True
        return changes, problems

    def _trimmed(self) -> dict[Entry, Projection]:
        running = {} if self._stopped else self._running
        return {entry: memory.trimmed() for entry, memory in running.items()}

    def _cursor_with(self, running: dict[Entry, Projection]) -> Cursor:
        memories = {entry.edition: memory for entry, memory in running.items()}
        return Cursor(self.stream, *self.head[:2], msgspec.json.encode(memories).decode())

    def _clearing(self) -> Iterator[Change]:
        """A failed projection loses this stream's rows, since partial figures would mislead."""
        if self._afresh:
            yield ledger.drop_problems(self.stream)
            yield ledger.dequeue(self.stream)
        elif not self.problems:
            return
        for entry in self._entries:
            if self._afresh or any(problem.cause == entry.name for problem in self.problems):
                yield from (layout.clear(id_of(self.stream)) for layout in entry.layouts.values())

    def _fail(self, entry: Entry, version: int, problem: str) -> None:
        del self._running[entry]
        self.problems.append(Problem(self.stream, entry.name, version, _storable(problem)))

    def _give_up(self, cause: str, damage: Damaged) -> None:
        self._running, self._changed = {}, {}
        self.problems = [Problem(self.stream, cause, damage.version, _storable(damage.problem))]


def _storable(problem: str) -> str:
    return problem[:500].replace("\0", " ")
