"""Which state and which fold belong to each kind of stream."""

from collections.abc import Callable
from functools import cached_property
from hashlib import sha256
from typing import Any, Generic, TypeVar

import msgspec

from events.base import Commit
from events.streams import kind_of
from rules.boss import state as boss
from rules.hero import state as hero
from rules.room import state as room

S = TypeVar("S")


class Model(Generic[S]):
    def __init__(
        self, state_type: type[S], fold: Callable[[S | None, Commit], S], snapshot_every: int = 100
    ) -> None:
        self.state_type = state_type
        self.fold, self.snapshot_every = fold, snapshot_every
        self.decode = msgspec.json.Decoder(state_type).decode

    @cached_property
    def shape(self) -> bytes:
        """Changes whenever the state's type does, which retires older snapshots by itself."""
        return sha256(msgspec.json.encode(msgspec.json.schema(self.state_type))).digest()


HERO = Model(hero.Hero, hero.fold, snapshot_every=32)
ROOM = Model(room.Room, room.fold, snapshot_every=200)
BOSS = Model(boss.Boss, boss.fold, snapshot_every=100)

MODELS: dict[str, Model[Any]] = {"hero": HERO, "room": ROOM, "boss": BOSS}


def model_of(stream: str) -> Model[Any]:
    return MODELS[kind_of(stream)]
