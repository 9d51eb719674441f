"""Heroes are listed in `roster`, and a lossy repair keeps their character."""

from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace
from sqlalchemy import Connection, delete, select

from events.base import Commit, Event
from events.hero import HeroDeleted, Seated, hero_stream
from events.letters import RefreshCharacter
from events.recovery import Recovered, recovery_in
from events.streams import id_of, room_stream
from persistence.db import schema
from persistence.db.changes import Change, apply, upserts
from persistence.errors import Damaged
from persistence.game import history, roster
from persistence.game.models import HERO
from persistence.mail import outbox
from persistence.streams import log, roles
from persistence.streams.replay import replay
from persistence.streams.roles import Held
from persistence.streams.rows import Head
from persistence.streams.storage import Storage
from rules.hero.state import Hero
from rules.text import worded

_enrol = upserts(schema.roster)


def rooms_in(commit: Commit) -> Iterator[str]:
    return (room_stream(event.room_id) for event in commit.events if type(event) is Seated)


class HeroStorage(Storage):
    listing = (schema.roster.c.hero_id, hero_stream("") + schema.roster.c.hero_id)
    reindexed = worded("gave the hero back to its owner")
    can_go_on_from_a_state = True

    def streams_of(self, connection: Connection, player_id: str) -> list[Held]:
        return roster.held_by(connection, player_id)

    def players_of(self, connection: Connection, stream: str) -> list[str]:
        owner = roster.owner_of(connection, id_of(stream))
        return [] if owner is None else [owner]

    def live_among(self, connection: Connection, streams: Collection[str]) -> set[str]:
        return set(streams) - roles.streams_with(connection, streams, follows=False)

    def export(self, connection: Connection, held: Held) -> Iterator[Mapping[str, object]]:
        hero_id = id_of(held.stream)
        try:
            if (hero := replay(connection, HERO, held.stream).state) is not None:
                yield {"hero": hero.character}
            yield from ({"record": record} for record in history.history(connection, hero_id))
        except Damaged as damage:
            yield {"damage": {"heroId": hero_id, "problem": str(damage)}}

    def references(self, commit: Commit, state: Hero) -> Iterator[str]:
        return rooms_in(commit)

    def misfit(self, connection: Connection, stream: str, state: Hero | None) -> str | None:
        if state is not None and self.players_of(connection, stream) != [state.player_id]:
            return worded("the roster does not give it to its owner")
        if state is not None and roster.is_deleted(connection, id_of(stream)) != state.deleted:
            return worded("the roster is wrong about whether it is deleted")
        return None

    def reindex(self, connection: Connection, stream: str) -> None:
        enrol_again(connection, stream)
        now = replay(connection, HERO, stream)
        if now.state is not None:
            hero, version = now.state, now.head.version
            apply(connection, _relisted(connection, stream, hero.player_id, version, hero.deleted))

    def salvage(
        self, connection: Connection, stream: str, loss: Recovered, state: Hero
    ) -> tuple[Event, ...]:
        seated = select(schema.seats.c.room_id).filter_by(hero_id=id_of(stream))
        rooms = tuple(connection.scalars(seated))
        kept = replace(loss, player_id=state.player_id, character=state.character, rooms=rooms)
        return (kept, HeroDeleted()) if state.deleted else (kept,)

    def after_loss(self, connection: Connection, commit: Commit) -> list[Change]:
        loss = recovery_in(commit)
        if loss is not None and loss.character is not None and loss.player_id is not None:
            news = RefreshCharacter(replace(loss.character, version=commit.version))
            letters = [outbox.post(commit, 0, room_stream(room), news) for room in loss.rooms]
            deleted = HeroDeleted in map(type, commit.events)
            rows = _relisted(connection, commit.stream, loss.player_id, commit.version, deleted)
            return letters + rows
        # Erasure goes by the roster, so the name goes with it.
        connection.execute(delete(schema.roster).filter_by(hero_id=id_of(commit.stream)))
        connection.execute(delete(schema.personal).filter_by(stream=commit.stream))
        connection.execute(delete(schema.stream_players).filter_by(stream=commit.stream))
        return []

    def describe(self, loss: Recovered) -> str:
        hero = loss.character
        if hero is None:
            return worded("hero")
        return worded(
            "level {level} {kind} with {xp:,} XP",
            level=hero.level,
            kind=hero.current_class,
            xp=hero.xp,
        )


def enrol_again(connection: Connection, stream: str) -> None:
    """The roster's row, from the hero's first commit."""
    first = next(log.walk(connection, stream, Head(), 1)).commit
    apply(connection, [_enrol(id_of(stream), HERO.fold(None, first).player_id, first.at)])


def _relisted(
    connection: Connection, stream: str, player_id: str, version: int, deleted: bool
) -> list[Change]:
    is_right = roster.is_deleted(connection, id_of(stream)) == deleted
    return [] if is_right else roster.note_deletion(stream, player_id, version, deleted)
