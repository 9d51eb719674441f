"""The checksum at the end of a backup. It covers what no hash chain does, such as logins and names.

SQLite reads only as many pages as a file's header counts, so a sealed file still opens as a store.
"""

from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from persistence.syncing import sync_file

_MARK = b"\nSagwan backup, SHA-256 of all before this line: "
_LENGTH = len(_MARK) + sha256().digest_size
_CHUNK_BYTES = 2**20


def put_on(path: Path) -> None:
    """Appends the checksum, and returns once the whole file is on disk."""
    with path.open("r+b") as file:
        file.write(_seal_of(file, path.stat().st_size))
    sync_file(path)


def is_on(path: Path) -> bool:
    """Whether the file ends in a checksum. Without one, its size is a whole number of pages."""
    return path.stat().st_size % 512 != 0


def is_broken(path: Path) -> bool:
    if not is_on(path):
        return False
    with path.open("rb") as file:
        return _seal_of(file, max(0, path.stat().st_size - _LENGTH)) != file.read()


def _seal_of(file: BinaryIO, size: int) -> bytes:
    digest = sha256()
    for start in range(0, size, _CHUNK_BYTES):
        digest.update(file.read(min(_CHUNK_BYTES, size - start)))
    return _MARK + digest.digest()
