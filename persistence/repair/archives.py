"""What becomes of a stream's archives in a repair: each is kept, or dropped and made anew."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from persistence.archive import commands, opening
from persistence.archive.blobs import Packer, Unpacked
from persistence.archive.index import Archive
from persistence.db.changes import Change
from persistence.repair.chain import Rows, Stored


class Remade(NamedTuple):
    archive: Archive
    blob: bytes
    commands: list[Change]


class Rearrangement(NamedTuple):
    kept: Sequence[Archive] = ()
    dropped: Sequence[Archive] = ()
    remade: Sequence[Remade] = ()
    """These go into the database, from where archiving moves them out again."""
    taken_out: Sequence[Stored] = ()
    """The commits that could still be read from those that are dropped."""

    def keeps(self, version: object) -> bool:
        return any(version in range(one.first_version, one.last_version + 1) for one in self.kept)


def rearrange(store: Connection, live: Rows, good: Sequence[Stored]) -> Rearrangement:
    """Makes the archives hold exactly the good commits, up to the last version that they had."""
    hashes = {link.row.hash for link in good}
    kept = [one for one in live.sound if all(row.hash in hashes for _, row in live.archived[one])]
    dropped = [one for one in live.archived if one not in kept]
    in_kept = {row.hash for one in kept for _, row in live.archived[one]}
    ends = {one.last_version for one in live.archived}
    remade = [_remade(store, packer) for packer in _packed(good, in_kept, ends)]
    taken_out = [stored for one in dropped for stored in live.archived[one]]
    return Rearrangement(kept, dropped, remade, taken_out)


def _packed(good: Sequence[Stored], in_kept: set[bytes], ends: set[int]) -> Iterator[Packer]:
    stream, last = good[0].row.stream if good else "", max(ends, default=0)
    packer = Packer(stream, b"")
    for position, row in (link for link in good if link.row.version <= last):
        if row.hash not in in_kept:
            packer.add(*position, row)
        if row.hash in in_kept or row.version in ends or packer.is_full:
            if packer.hashes:
                yield packer
            packer = Packer(stream, row.hash)
    if packer.hashes:
        yield packer


def _remade(store: Connection, packer: Packer) -> Remade:
    found = Unpacked(blob := b"".join(packer.pieces()))
    return Remade(opening.describe(found, blob, None), blob, commands.keep(store, found))
