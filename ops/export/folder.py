"""An export's folder, whose files and cursor change together whenever the process is killed.

New files are written under `_staging`. Replacing the state file commits them, and lists the moves
that put them in place. The next run repeats those moves, and deletes whatever else is staged.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from events.base import Value
from ops.command_line.terminal import Failure
from persistence.syncing import sync_file, sync_folder

EVENTS, TABLES = "events", "tables"
STATE, LOCK = "_export.json", "_export.lock"
NO_DAY = "__HIVE_DEFAULT_PARTITION__"
"""What readers of such folders take for null."""


class State(Value, frozen=True):
    cursor: str | None = None
    parts: int = 0
    """How many batches of events have been written."""
    moves: tuple[tuple[str | None, str], ...] = ()
    """Each staged file with its place. Without one, the file in that place is deleted."""
    damaged: frozenset[str] = frozenset()
    """The streams of which commits were exported without their events."""


class Folder:
    def __init__(self, root: Path) -> None:
        self.root, self._staging = root, root / "_staging"
        self._moves: list[tuple[str | None, str]] = []
        self.state = self._read_state()
        self._carry_out()

    def draft(self) -> Path:
        """Its name has no suffix, so that no search for Parquet files finds it."""
        self._staging.mkdir(exist_ok=True)
        return self._staging / uuid4().hex

    def put(self, draft: Path, place: str) -> None:
        sync_file(draft)
        self._moves.append((draft.name, place))

    def delete(self, place: str) -> None:
        self._moves.append((None, place))

    def commit(self, **changes: Any) -> None:
        self.state, self._moves = replace(self.state, moves=tuple(self._moves), **changes), []
        (draft := self.draft()).write_bytes(msgspec.json.encode(self.state))
        sync_file(draft)
        sync_folder(self._staging)
        draft.replace(self.root / STATE)
        sync_folder(self.root)
        self._carry_out()

    def _carry_out(self) -> None:
        for staged, place in self.state.moves:
            file = self.root / place
            if staged is None:
                file.unlink(missing_ok=True)
                with suppress(OSError):  # It is not empty, or has gone already.
                    file.parent.rmdir()
            elif (self._staging / staged).exists():
                file.parent.mkdir(parents=True, exist_ok=True)
                (self._staging / staged).replace(file)
                sync_folder(file.parent)
        if self._staging.exists():
            shutil.rmtree(self._staging)

    def _read_state(self) -> State:
        try:
            return msgspec.json.decode((self.root / STATE).read_bytes(), type=State)
        except FileNotFoundError:
            if any((self.root / name).exists() for name in (EVENTS, TABLES)):
                raise Failure(
                    f"{self.root} has `{EVENTS}` or `{TABLES}` but no {STATE}, which says where "
                    "to go on; export into a new folder"
                ) from None
            return State()
        except (msgspec.DecodeError, UnicodeError) as error:
            raise Failure(
                f"{self.root / STATE} is damaged ({error}); export into a new folder"
            ) from None


@contextmanager
def opened(root: Path) -> Iterator[Folder]:
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / LOCK, timeout=0):
            yield Folder(root)
    except Timeout:
        raise Failure(f"another export is writing to {root}") from None
    except OSError as error:
        raise Failure(f"cannot write to {root}: {error.strerror or error}") from None
