"""Follows a stream's hash chain through the rows of a store and a backup, as far as it goes."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from events.codec import Codec
from persistence.archive import checks, index, opening
from persistence.archive.index import Archive
from persistence.db.schema import commits
from persistence.errors import Damaged, FoldFailed
from persistence.streams.replay import fold
from persistence.streams.rows import COLUMNS, Head, Row, unseal
from persistence.streams.tail import Position
from rules.features.model import Model

STORED = select(commits.c.txid, commits.c.id, *COLUMNS)


class Stored(NamedTuple):
    position: Position
    row: Row

    @classmethod
    def of(cls, found: Sequence[Any]) -> "Stored":
        return cls(Position._make(found[:2]), Row._make(found[2:]))


class Rows:
    """All that a store holds under a stream's name, unchecked."""

    def __init__(self, connection: Connection, stream: str) -> None:
        found = connection.execute(STORED.where(commits.c.stream == stream))
        self.all = [Stored.of(each) for each in found]
        """Its rows in `commits`."""
        self.archived: dict[Archive, list[Stored]] = {}
        """Each of its archives, with no commits if it cannot be read."""
        self.sound: list[Archive] = []
        for archive in index.of_stream(connection, stream):
            self.archived[archive] = []
            with suppress(Damaged):
                self.archived[archive] = _commits_in(connection, archive)
                checks.require_sound(connection, archive)
                self.sound.append(archive)
        self._at = {each.row.version: each for each in chain(self.all, *self.archived.values())}
        self.versions = sorted(version for version in self._at if isinstance(version, int))

    def after(self, version: int) -> Stored | None:
        place = bisect_right(self.versions, version)
        return self._at[self.versions[place]] if place < len(self.versions) else None


def _commits_in(connection: Connection, archive: Archive) -> list[Stored]:
    found = opening.unpacked(connection, archive, afresh=True)
    with opening.blaming(archive):
        placed = map(found.as_stored, range(archive.commits))
        return [Stored(Position(txid, id), row) for txid, id, row in placed]


class Chain:
    """Rows that follow one from another, from the stream's first commit."""

    def __init__(self, model: Model[Any], codec: Codec | None = None) -> None:
        self._model, self._codec = model, codec
        self.links: list[Stored] = []
        self.head = Head()
        self.state: Any = None

    def extend(self, sources: Sequence[Rows], until: Head | None = None) -> "Chain":
        """At each step, take the next row of the first source that has one which fits."""
        while until is None or until.hash != self.head.hash:
            if not any(self.add(source.after(self.head.version)) for source in sources):
                break
        return self

    def add(self, stored: Stored | None) -> bool:
        if stored is not None:
            with suppress(Damaged, FoldFailed):
                self.state = fold(
                    self._model, self.state, unseal(stored.row, self.head, self._codec)
                )
                self.links.append(stored)
                self.head = stored.row.head
                return True
        return False

    def before(self, version: int) -> "Chain":
        shorter = Chain(self._model, self._codec)
        for link in self.links:
            if link.row.version < version:
                shorter.add(link)
        return shorter
