"""Putting any stream right. A correction is a new commit, written with its audit entry."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from actors.runtime.messages import Look, Order, Seen
from actors.runtime.receipts import digest_of, send_once, sender_of_one
from events.base import Commit, Event, Value, name_of
from events.recovery import Restored
from events.scores import SCORES
from events.streams import id_of, kind_of
from gateway.http import Refused, unless_refused
from gateway.inbound import PRINTABLE, Id, bad_message
from ops.staff import streams
from ops.staff.calls import Call
from ops.staff.streams import NO_SUCH_MOMENT, Difference, Version
from persistence.accounts import access, players
from persistence.db.database import Connection
from persistence.streams.replay import replay_of
from persistence.streams.rows import Cause
from rules.features.app import App
from rules.features.context import Context
from rules.features.feature import Feature
from rules.features.messages import Correction
from rules.features.personal import texts_in, with_texts
from rules.features.streams import Rewind
from rules.refusal import refusal

ERASED = refusal("WRONG_STATE", "This account has been erased.")

Reason = Annotated[str, Meta(max_length=2000, pattern=r"^(?=\s*\S)[^\x00]*$")]
Ticket = Annotated[str, Meta(min_length=1, max_length=200, pattern=PRINTABLE)]


class Proposal(Value, frozen=True, kw_only=True):
    """The correction's own fields are sent in the same object as these."""

    kind: Id


class Request(Proposal, frozen=True, kw_only=True):
    id: Id
    reason: Reason
    ticket: Ticket | None = None
    expected_version: Version | None = None
    """The version that the preview was made on."""


class GoBack(Correction, frozen=True, tag="rewind"):
    to_version: Annotated[int, Meta(ge=1, lt=2**31)]


class Effect(Value, frozen=True):
    sentences: list[str]
    differences: list[Difference]
    version: int
    """Of the state that it starts from."""


def cause_of(
    call: Call, stream: str, request: Request, figures: object, texts: Mapping[str, str] = {}
) -> Cause:
    """Text is stored where it can be erased, and stays out of the digest."""
    written = {"reason": request.reason} | ({"ticket": request.ticket} if request.ticket else {})
    digest = digest_of((request.kind, stream, figures))
    return Cause(call.staff.caller, request.id, digest, written | dict(texts))


def kinds_of(feature: Feature | None) -> dict[str, type[Correction]]:
    if feature is None:
        return {}
    kinds = feature.takes(Correction) + ([GoBack] if Rewind in feature.rules else [])
    return {name_of(kind): kind for kind in kinds}


def type_of(app: App, stream: str, kind: str) -> type[Correction]:
    kinds = kinds_of(app.features.get(kind_of(stream)))
    if kind not in kinds:
        raise Refused(bad_message(f"`kind` is none that this stream takes: {list(kinds)}"))
    return kinds[kind]


def stream_of_player(app: App, player_id: str, kind: str) -> str:
    """The player's own stream of the one feature that takes this kind."""
    own = [one for one in app.features.values() if one.owner == "player"]
    takers = [one.stream(player_id) for one in own if kind in kinds_of(one)]
    # The engine adds `scores` by itself, which must not take `rewind` away from a studio's feature.
    takers = [stream for stream in takers if kind_of(stream) != SCORES] or takers
    if len(takers) > 1:
        raise Refused(bad_message(f"`{kind}` fits several streams, so send it to one of {takers}"))
    if not takers:
        kinds = sorted({name for one in own for name in kinds_of(one)})
        raise Refused(bad_message(f"`kind` is none that a player takes: {kinds}"))
    return takers[0]


async def preview(call: Call, stream: str, correction: Correction) -> Effect:
    """Asks the same rules that the stream's actor would, and writes nothing."""
    feature, world = call.world.app.features[kind_of(stream)], call.world
    order, seen = await _order(call, stream, correction), await _look(call, stream)
    context = Context(
        id=id_of(stream),
        version=seen.version,
        now=world.now_ms(),
        content=world.content,
        seed=world.ids.seed(),
    )
    decision = unless_refused(feature.decide(seen.state, order, context))
    events = tuple(each for each in decision if isinstance(each, Event))
    commit = Commit(stream, seen.version + 1, context.now, None, events)
    return await call.database.read(_effect, call, seen.state, commit)


async def correct(call: Call, stream: str, correction: Correction, request: Request) -> Effect:
    """The same id acts once, and gives the same answer again."""
    directory, feature = call.node.directory, call.world.app.features[kind_of(stream)]
    sender = sender_of_one(directory, call.staff.caller, request.id)
    order, seen = await _order(call, stream, correction), await _look(call, stream)
    figures = msgspec.to_builtins(with_texts(correction, lambda *_: None))
    figures = {
        name: value for name, value in figures.items() if name not in Request.__struct_fields__
    }
    entry = call.audit(
        request.kind,
        figures | {"stream": stream, "id": request.id},
        player_id=await call.database.read(_player_concerned, feature, stream, seen.state, figures),
        reason=request.reason,
        ticket=request.ticket,
    )
    cause = cause_of(call, stream, request, figures, texts_in(correction))
    command = Order(order, expected_version=request.expected_version)
    done = unless_refused(await send_once(directory, stream, command, cause, [entry], sender))
    if done.commit is None:
        return Effect([], [], seen.version)
    before = await call.database.read(replay_of, stream, version=done.commit.version - 1)
    return await call.database.read(_effect, call, before.state, done.commit)


async def _look(call: Call, stream: str) -> Seen:
    seen: Seen = unless_refused(await call.node.directory.ask(stream, Look()))
    return seen


async def _order(call: Call, stream: str, correction: Correction) -> object:
    """What the feature's rules get. Refuses a stream that is not there."""
    await call.database.read(streams.newest_version, stream)
    is_own = call.world.app.features[kind_of(stream)].owner == "player"
    is_personal = is_own and bool(texts_in(correction))
    if is_personal and await call.database.read(access.is_erased, id_of(stream)):
        raise Refused(ERASED)  # No erasure would reach the text.
    if not isinstance(correction, GoBack):
        return correction
    then = await call.database.read(replay_of, stream, version=correction.to_version)
    if then.state is None or then.head.version != correction.to_version:
        raise Refused(NO_SUCH_MOMENT)
    return Rewind(Restored.to(then.state))


def _player_concerned(
    connection: Connection, feature: Feature, stream: str, state: Any, figures: dict[str, Any]
) -> str | None:
    """The player whose erasure erases the reason. In a shared stream, a field may name them."""
    owner = feature.owner_of(id_of(stream), feature.initial() if state is None else state)
    if feature.owner == "player":
        return owner
    named = (value for value in figures.values() if isinstance(value, str) and value.isprintable())
    return next((value for value in named if players.player(connection, value)), owner)


def _effect(connection: Connection, call: Call, state: Any, commit: Commit) -> Effect:
    feature = call.world.app.features[kind_of(commit.stream)]
    before = feature.initial() if state is None else state
    states = streams.revealed(connection, (before, feature.fold(before, commit)))
    told = streams.sentences(connection, commit.events, call.words)
    return Effect(told, streams.differences(*states), commit.version - 1)
