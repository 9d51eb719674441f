"""What a job does to each id of its list, and which stream that id means."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from events.streams import id_of, kind_of
from gateway.http import Refused
from gateway.inbound import bad_message
from ops.staff import correcting
from ops.staff.correcting import REWIND
from persistence.accounts import players
from persistence.db.database import Connection
from persistence.storages import owner_of_character, storages
from persistence.streams import log
from rules.features.app import App
from rules.features.feature import Feature
from rules.features.messages import Correction
from rules.refusal import Refusal, refusal

UNKNOWN_ID = refusal("NOT_FOUND", "Nobody has this id.")

_PLAYER_FIELD = "playerId"


class Target(NamedTuple):
    stream: str
    player_id: str | None


@dataclass(frozen=True)
class Action:
    app: App
    features: list[Feature]
    """There are two if it goes to a character or to a player, whichever an id names."""
    shape: type[Correction]
    fields: Mapping[str, Any]
    """The correction's JSON, with its `kind`."""

    @property
    def kind(self) -> str:
        return str(self.fields["kind"])

    @property
    def names_each_player(self) -> bool:
        """Whether each listed player is the `playerId` of a correction of a shared stream."""
        is_shared = self.features[0].owner != "player"
        is_open = _PLAYER_FIELD not in self.fields
        return is_shared and is_open and _PLAYER_FIELD in self.shape.__struct_encode_fields__

    @property
    def id_columns(self) -> list[str]:
        """Where a table or a query may have the ids, the best first."""
        first = self.features[0]
        own = [] if self.names_each_player or first.owner == "player" else [first.name]
        character = [self.app.character.name] if self.app.character else []
        return [*dict.fromkeys(f"{name}_id" for name in (*own, "player", *character)), "id"]

    def correction(self, player_id: str | None = "anybody") -> Correction:
        named = {_PLAYER_FIELD: player_id} if self.names_each_player else {}
        return correcting.decoded(self.shape, {**self.fields, **named})

    def without_text(self) -> dict[str, Any]:
        figures = correcting.figures_of(self.correction())
        given = {name: value for name, value in figures.items() if name in self.fields}
        return {"kind": self.kind} | given

    def key_of(self, target: Target) -> Hashable:
        """Of the ids with one key, only the first is corrected."""
        if self.shape in correcting.corrector_of(self.features[0]).once_for_a_player:
            return target.player_id
        return target if self.names_each_player else target.stream

    def targets_of(self, connection: Connection, ids: Sequence[str]) -> list[Target | Refusal]:
        player_ids = players.among(connection, {*ids, *map(id_of, ids)})
        return [self._target_of(connection, id, player_ids) for id in ids]

    def _target_of(self, connection: Connection, id: str, player_ids: set[str]) -> Target | Refusal:
        """The id is a stream's, with or without its kind, or else a player's or a character's."""
        for feature in () if self.names_each_player else self.features:
            for stream in dict.fromkeys([feature.stream(id), id]):
                if kind_of(stream) != feature.name:
                    continue
                if feature.owner == "player":
                    if id_of(stream) in player_ids:
                        return Target(stream, id_of(stream))
                elif feature is self.app.character:
                    if owner := owner_of_character(connection, id_of(stream)):
                        return Target(stream, owner)
                elif log.recorded_head(connection, stream):
                    return Target(stream, None)
        if (player_id := id if id in player_ids else owner_of_character(connection, id)) is None:
            return UNKNOWN_ID
        feature = self.features[-1]
        if feature.owner == "player":
            return Target(feature.stream(player_id), player_id)
        held = storages(self.app)[feature.name].streams_of(connection, player_id)
        theirs = [one for one in held if one.follows] or [one for one in held if one.owns]
        if len(theirs) == 1:
            return Target(theirs[0].stream, player_id)
        return refusal(
            "WRONG_STATE" if theirs else "NOT_FOUND",
            "This player has {many} of the kind “{kind}”, and it takes exactly one.",
            many=len(theirs),
            kind=feature.name,
        )


def kinds_of(app: App) -> list[str]:
    """Each that a job may have, those of characters first."""
    found: list[str] = []
    for one in sorted(app.features.values(), key=lambda one: one is not app.character):
        for kind in correcting.kinds_of(one):
            found.append(
                f"{kind}_{one.name}" if kind == REWIND and one is not app.character else kind
            )
    return list(dict.fromkeys(found))


def blank_action(app: App, kind: object) -> Action:
    """Before its fields are known."""
    takers = correcting.takers_of(app.features.values(), kind) if isinstance(kind, str) else []
    takers.sort(key=lambda taker: taker[0] is not app.character)
    if kind == REWIND and len(takers) > 1:
        takers = [taker for taker in takers if taker[0] is app.character]
    if not takers:
        raise Refused(bad_message(f"`kind` is one of {', '.join(kinds_of(app))}"))
    return Action(app, [feature for feature, _ in takers], takers[0][1], {"kind": kind})


def action_of(app: App, fields: Mapping[str, Any]) -> Action:
    """Refuses a field that the correction lacks: a misspelt one would go unseen by all."""
    blank = blank_action(app, fields.get("kind"))
    if unknown := fields.keys() - {"kind", *blank.shape.__struct_encode_fields__}:
        raise Refused(bad_message(f"`{fields['kind']}` takes no `{min(unknown)[:64]}`"))
    action = Action(app, blank.features, blank.shape, fields)
    action.correction()
    return action
