"""Any stream's state, now or at any moment, from its events."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial, reduce
from traceback import extract_tb
from typing import Any, Generic, TypeVar

from sqlalchemy import Connection

from events.base import Commit
from events.recovery import recovery_in
from persistence.apps import app_of
from persistence.archive import index
from persistence.errors import FoldFailed
from persistence.streams import keyframes, log, snapshots
from persistence.streams.rows import Head
from rules.features.model import Model
from rules.text import worded

S = TypeVar("S")


@dataclass(frozen=True)
class Replayed(Generic[S]):
    state: S | None
    """None if the stream had not begun, or a lossy repair could save nothing of it."""
    head: Head
    snapshot_version: int


def replay(
    connection: Connection,
    model: Model[S],
    stream: str,
    *,
    version: int | None = None,
    at: int | None = None,
    use_snapshot: bool = True,
) -> Replayed[S]:
    """Fold up to the last commit that is within both `version` and `at`, whatever the times of
    those before it. Raises `Damaged` or `TooNew` rather than guess."""
    last_version = log.NO_END if version is None else version
    last_at = log.NO_END if at is None else at
    state: S | None = None
    head = Head()
    snapshot = snapshots.load(connection, model, stream) if use_snapshot else None
    if snapshot is not None and snapshot[1].version <= last_version and snapshot[1].at <= last_at:
        state, head = snapshot
    elif use_snapshot and ((version, at) != (None, None) or index.last_version(connection, stream)):
        keyframe = keyframes.last(connection, model, stream, version=last_version, at=last_at)
        if keyframe is not None:
            state, head, _ = keyframe
    snapshot_version = head.version
    with blaming_damage_first(connection, stream, head):
        for commits, last in log.stretches(connection, stream, head, last_version, last_at):
            state = fold_all(model, state, commits)
            head = last
    return Replayed(state, head, snapshot_version)


def replay_of(
    connection: Connection, stream: str, *, version: int | None = None, at: int | None = None
) -> Replayed[Any]:
    """As `replay`, with the model that the store's app has for the stream."""
    return replay(connection, app_of(connection).model_of(stream), stream, version=version, at=at)


def fold_all(model: Model[S], state: S | None, commits: Sequence[Commit]) -> S | None:
    if state is not None and commits:
        with suppress(Exception):  # `fold` then meets it again, and names the commit.
            return model.fold_all(state, commits)
    return reduce(partial(fold, model), commits, state)


def fold(model: Model[S], state: S | None, commit: Commit) -> S | None:
    if state is None and (recovery := recovery_in(commit)) and not recovery.state_version:
        return None
    try:
        return model.fold(state, commit)
    except Exception as error:
        problem = worded(
            "its fold raises {error!r} in {function}",
            error=error,
            function=extract_tb(error.__traceback__)[-1].name,
        )
        raise FoldFailed(commit.stream, commit.version, problem) from error


@contextmanager
def blaming_damage_first(connection: Connection, stream: str, after: Head) -> Iterator[None]:
    """Turns `FoldFailed` into `Damaged` if the rest of the chain is broken.

    A row that was changed and hashed anew passes its own check, and fails only the next one's.
    """
    try:
        yield
    except FoldFailed:
        deque(log.walk(connection, stream, after), maxlen=0)
        raise
