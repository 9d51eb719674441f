"""What must hold in any app, once the faults have stopped and all is quiet."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

import msgspec

from events.base import name_of
from events.streams import id_of, kind_of
from gateway import outbound
from persistence.accounts import personal
from persistence.integrity.verify import verify
from persistence.mail import outbox, parked
from persistence.rooms import lobby
from persistence.streams import tail
from rules.features.context import Context
from rules.features.feature import Feature
from rules.features.personal import Reference, with_texts
from sagwan.testing.history import History
from sagwan.testing.simulator.site import Site
from sagwan.testing.simulator.witness import Witness
from sagwan_client import Client

PARKED_SHOWN = 100


def problems_in(site: Site, history: History, clients: Sequence[Client]) -> Iterator[str]:
    witness = site.witness
    yield from commands_took_effect_once(witness)
    yield from outboxes_are_empty(history)
    yield from rooms_are_at_rest(history, clients)
    for client in clients:
        yield from views_agree_with_the_log(history, client, site.contents)
    yield from the_store_is_sound(history)
    yield from the_whole_log_reads_as_written(history, witness)
    if not witness.disk.went_back:  # These cannot hold where the store itself has lost commits.
        yield from commits_told_are_in_the_log(history, witness)
        yield from refused_commands_took_no_effect(history, witness)


def commands_took_effect_once(witness: Witness) -> Iterator[str]:
    for key, places in witness.disk.commands.items():
        if len(places) > 1:
            yield f"{key} took effect at {places}"


def refused_commands_took_no_effect(history: History, witness: Witness) -> Iterator[str]:
    """But one that waits for its letter has made a commit before that bounces."""
    rules = (rule for feature in history.app.features.values() for rule in feature.rules.items())
    waiting = {name_of(kind) for kind, rule in rules if rule.waits}
    for key, (kind, code) in witness.refusals.items():
        if key in witness.disk.commands and kind not in waiting:
            yield f"{key} is in the log at {witness.disk.commands[key]}, but {kind} got {code}"


def commits_told_are_in_the_log(history: History, witness: Witness) -> Iterator[str]:
    for (stream, version), frame in witness.commits_sent.items():
        if version <= len(history.commits.get(stream, ())):
            stored = outbound.encode(outbound.public(history.commits[stream][version - 1]))
            if frame != stored:
                yield f"{stream}'s commit {version} is not the one that was sent"


def outboxes_are_empty(history: History) -> Iterator[str]:
    with history.database.reading() as connection:
        yield from (f"{stream} still has mail" for stream in outbox.receivers(connection))


def parked_letters(history: History) -> list[parked.Parked]:
    with history.database.reading() as connection:
        return parked.listed(connection, PARKED_SHOWN)


def rooms_are_at_rest(history: History, clients: Sequence[Client]) -> Iterator[str]:
    seated: dict[str, Any] = {}
    rooms: dict[str, Any] = history.states("room")
    for room in rooms.values():
        if room.running_match is not None:
            yield f"room-{room.id}'s match stands still"
        for seat in room.seats:
            if seated.setdefault(seat.player_id, room) is not room:
                yield f"{seat.player_id} has two seats"
            if not seat.connected:
                yield f"room-{room.id} takes {seat.player_id} for absent"
    with history.database.reading() as connection:
        for client in clients:
            room, known = seated.get(client.player_id), client.room
            if lobby.room_of(connection, client.player_id) != (room and room.id):
                yield f"the table of seats is wrong about {client.player_id}"
            if (room and (room.id, room.version)) != (known and (known.id, known.version)):
                yield f"{client.player_id} sits in {room and room.id}, but knows of {known}"


def views_agree_with_the_log(
    history: History, client: Client, contents: Sequence[Any]
) -> Iterator[str]:
    player, app = client.player_id, history.app
    for stream, (*_, state) in history.versions.items():
        feature = app.features.get(kind_of(stream))
        if feature is None or feature.feed is not None or app.is_companion(stream):
            continue
        role, seen = feature.roles(id_of(stream), state).get(player), client.streams.get(stream)
        if (seen is not None) != (role is not None and role.follows):
            yield f"{player} has the role {role} in {stream}, but sees {seen}"
        elif seen is not None:
            # One that changes with the time or the content is right only for when it was sent.
            first, *others = _views(history, feature, stream, player, contents)
            if seen != first and all(view == first for view in others):
                yield f"{player} sees {stream} as {seen}, but the log has {first}"


def the_store_is_sound(history: History) -> Iterator[str]:
    """Hashes, heads and snapshots; and projections, against a fresh fold of the log."""
    for finding in verify(history.database):
        yield f"{finding.stream} at version {finding.version}: {finding.problem}"


def the_whole_log_reads_as_written(history: History, witness: Witness) -> Iterator[str]:
    """In one order and with nothing missing, whatever has been archived."""
    with history.database.reading() as connection:
        read = ((place.id, row.stream, row.version) for place, row in tail.walk(connection))
        for found, written in zip_longest(read, (added[:3] for added in witness.disk.log)):
            if found != written:
                yield f"the whole log has {found} where {written} was written"
                return


def totals(history: History, witness: Witness) -> Counter[str]:
    commits = sum(map(len, history.commits.values()))
    return Counter(commits=commits, acks=len(witness.acks), refusals=len(witness.refusals))


def as_json(value: object) -> Any:
    return json.loads(msgspec.json.encode(value))


def _views(
    history: History, feature: Feature, stream: str, player: str, contents: Sequence[Any]
) -> Iterator[object]:
    def reveal(_: str, text: str) -> str | None:
        if (place := Reference.parse(text)) is None:
            return text
        with history.database.reading() as connection:
            return personal.texts_at(connection, [place]).get(place)

    last = history.commits[stream][-1]
    for content in contents:
        for now in (last.at, 0, 2 * last.at):
            context = Context(
                id=id_of(stream), version=last.version, now=now, content=content, player_id=player
            )
            yield as_json(
                with_texts(feature.view_of(history.versions[stream][-1], context), reveal)
            )
