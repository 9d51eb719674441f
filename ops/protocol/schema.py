"""The protocol as JSON Schema."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, get_args

import msgspec
from msgspec import inspect

from events.base import Event
from events.codec import CODEC
from gateway import inbound, outbound
from gateway.login import Login
from gateway.routes import GuestLogin
from rules.catalog import Catalog
from rules.content import combat, parts

Schema = dict[str, Any]
Kind = type[msgspec.Struct]

_REF = "#/$defs/"
_NAMES: dict[Kind, str] = {
    Event: "GameEvent",  # The abstract class stands for the union of all events.
    outbound.Events: "Commit",
    outbound.Error: "ErrorMessage",
    outbound.PlayerAdvanced: "PlayerAdvancedMessage",
    outbound.Ping: "ServerPing",
    parts.Area: "SkillArea",
    combat.Dodge: "CombatDodge",
    combat.Parry: "CombatParry",
}
"""Where a class's own name is taken by another, or by something that every language has."""


def protocol_schema() -> Schema:
    unions: dict[str, Iterable[Kind]] = {
        "ClientMessage": get_args(inbound.Inbound),
        "ServerMessage": outbound.Message.__subclasses__(),
        "GameEvent": [kind for kind in CODEC.types.values() if not kind.private],
    }
    roots = [GuestLogin, Login, *(kind for kinds in unions.values() for kind in kinds)]
    kinds = list(dict.fromkeys(_structs_in(inspect.multi_type_info([*roots, Catalog]), set())))
    refs, found = msgspec.json.schema_components(kinds, ref_template=_REF + "{name}")
    keys = {kind: ref["$ref"].removeprefix(_REF) for kind, ref in zip(kinds, refs, strict=True)}
    names = _public_names(kinds)

    definitions = {names[kind]: _defined(kind, found[keys[kind]], names[kind]) for kind in kinds}
    definitions = _relinked(definitions, {keys[kind]: names[kind] for kind in kinds})
    for name, members in unions.items():
        definitions[name] = {"anyOf": [{"$ref": _REF + names[kind]} for kind in members]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Sagwan protocol",
        "description": "A frame of /v1/ws. Ignore messages, events and fields that are not here.",
        "anyOf": [{"$ref": _REF + "ClientMessage"}, {"$ref": _REF + "ServerMessage"}],
        "$defs": dict(sorted(definitions.items())),
    }


def as_text(schema: Schema) -> str:
    """A line for each definition, so that a diff names the types that have changed."""
    head = json.dumps({key: value for key, value in schema.items() if key != "$defs"})
    lines = (f"{json.dumps(name)}: {json.dumps(one)}" for name, one in schema["$defs"].items())
    return head.removesuffix("}") + ', "$defs": {\n' + ",\n".join(lines) + "\n}}\n"


def _structs_in(node: object, seen: set[int]) -> Iterator[Kind]:
    if id(node) in seen:
        return
    if isinstance(node, inspect.StructType):
        seen.add(id(node))
        yield node.cls
        node = tuple(field.type for field in node.fields)
    elif isinstance(node, inspect.Type):
        node = msgspec.structs.astuple(node)
    if isinstance(node, tuple):
        for part in node:
            yield from _structs_in(part, seen)


def _public_names(kinds: list[Kind]) -> dict[Kind, str]:
    """No clash is settled here: a new class could then take a name that clients already use."""
    taken: dict[str, Kind] = {}
    for kind in kinds:
        name = _NAMES.get(kind, kind.__name__)
        if name in taken:
            raise ValueError(
                f"{taken[name]} and {kind} would both be `{name}` in the protocol: "
                f"give the newer another name in `_NAMES` of {__name__}"
            )
        taken[name] = kind
    return {kind: name for name, kind in taken.items()}


def _defined(kind: Kind, schema: Schema, name: str) -> Schema:
    """msgspec says what may be left out on reading. Most of what we write has every field."""
    always_whole = not kind.__struct_config__.omit_defaults
    required = list(schema["properties"]) if always_whole else schema["required"]
    return schema | {"title": name, "required": required}


def _relinked(node: Any, names: dict[str, str]) -> Any:
    """Also drops `discriminator`, which is OpenAPI's and not JSON Schema's."""
    if isinstance(node, list):
        return [_relinked(item, names) for item in node]
    if not isinstance(node, dict):
        return node
    return {
        key: _REF + names[value.removeprefix(_REF)] if key == "$ref" else _relinked(value, names)
        for key, value in node.items()
        if key != "discriminator"
    }
