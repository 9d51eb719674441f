"""The state and the fold of one kind of stream."""

from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from hashlib import sha256
from typing import Any, Generic, TypeVar

import msgspec

from events.base import Commit

S = TypeVar("S")


class Model(Generic[S]):
    def __init__(
        self,
        state_type: type[S],
        fold: Callable[[S | None, Commit], S],
        snapshot_every: int = 100,
        *,
        packed: bool = False,
        fold_all: Callable[[S, Sequence[Commit]], S] | None = None,
    ) -> None:
        """`packed` compresses the stream's events, so that SQL cannot read them.

        `fold_all` folds one or more commits, and need not build the states between them.
        """
        self.state_type, self.fold = state_type, fold
        self.fold_all = fold_all or (lambda state, commits: reduce(self.fold, commits, state))
        self.snapshot_every, self.packed = snapshot_every, packed

    def decode(self, state: bytes) -> S:
        return msgspec.json.decode(state, type=self.state_type)

    @cached_property
    def shape(self) -> bytes:
        """Changes whenever the state's type does, which retires older snapshots by itself."""
        return sha256(msgspec.json.encode(self.schema())).digest()

    def schema(self) -> Any:
        return msgspec.json.schema(self.state_type)
