"""The protocol as JSON Schema."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_origin

import msgspec
from msgspec import inspect

from events.base import Event, name_of
from gateway import outbound
from gateway.accounts.views import BODIES
from gateway.login import Login
from gateway.protocol import protocol_of
from persistence.apps import PACKAGES, chosen_app
from rules.features.app import App
from rules.features.folding import BadApp
from rules.features.messages import Command, camel_case

Schema = dict[str, Any]
Kind = Any
"""A class with a definition of its own, or a generic one with its arguments."""

_REF = "#/$defs/"
_WITH_FIELDS = (
    inspect.StructType,
    inspect.DataclassType,
    inspect.TypedDictType,
    inspect.NamedTupleType,
)
_NAMES: dict[Kind, str] = {
    Event: "GameEvent",  # The abstract class stands for the union of all events.
    outbound.Events: "Commit",
    outbound.Error: "ErrorMessage",
    outbound.Ping: "ServerPing",
}
"""Where a class's own name is taken by another, or by something that every language has."""


def protocol_schema(app: App | None = None) -> Schema:
    app = app or chosen_app()
    protocol = protocol_of(app)
    unions: dict[str, Iterable[Kind]] = {
        "ClientMessage": protocol.inbound,
        "ServerMessage": protocol.outbound,
        "GameEvent": [form for kind, form in app.codec.forms.items() if not kind.private],
    }
    views = [app.features[name].view_type for name in protocol.feeds]
    roots = [*BODIES, Login, *(kind for kinds in unions.values() for kind in kinds), *views]
    matches = list(dict.fromkeys(mode.state for mode in app.rooms.modes.values()))
    kinds = classes_in([*roots, *matches, app.catalog_type])
    refs, found = msgspec.json.schema_components(kinds, ref_template=_REF + "{name}")
    keys = {kind: ref["$ref"].removeprefix(_REF) for kind, ref in zip(kinds, refs, strict=True)}
    names = _public_names(kinds)

    definitions = {names[kind]: _defined(kind, found[keys[kind]], names[kind]) for kind in kinds}
    definitions = _relinked(definitions, {_REF + keys[kind]: _REF + names[kind] for kind in kinds})
    for name, members in unions.items():
        definitions[name] = _union(name, {_tag(kind): _REF + names[kind] for kind in members})

    # The engine's classes allow any match and mode. Narrow them to this app's.
    if matches:
        choices = [*({"$ref": _REF + names[kind]} for kind in matches), {"type": "null"}]
        definitions["GameStateSync"]["properties"]["match"] = {"anyOf": choices}
        for name in ("RoomView", "RoomCreated", "MatchStarted"):
            definitions[name]["properties"]["mode"] = {"enum": sorted(app.rooms.modes)}
    for name, definition in definitions.items():
        for field, schema in definition.get("properties", {}).items():
            _title_unions(schema, name + field[0].upper() + field[1:])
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


def classes_in(types: Iterable[Any]) -> list[Kind]:
    """Each class that the types are or hold, once."""
    return list(dict.fromkeys(_classes_in(inspect.multi_type_info(types), set())))


def reachable(start: object, definitions: Mapping[str, Schema]) -> set[str]:
    """The names of the definitions that `start` refers to, however indirectly."""
    found, waiting = set[str](), [start]
    while waiting:
        refs = (part for part in parts_of(waiting.pop()) if isinstance(part.get("$ref"), str))
        new = (definitions.keys() & map(target_of, refs)) - found
        found |= new
        waiting += (definitions[name] for name in new)
    return found


def target_of(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def parts_of(node: object) -> Iterator[Schema]:
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            yield from parts_of(item)


def _classes_in(node: object, seen: set[int]) -> Iterator[Kind]:
    if id(node) in seen:
        return
    if isinstance(node, inspect.EnumType):
        yield node.cls
    elif isinstance(node, _WITH_FIELDS):
        seen.add(id(node))
        yield node.cls
        node = tuple(field.type for field in node.fields)
    elif isinstance(node, inspect.Type):
        node = msgspec.structs.astuple(node)
    if isinstance(node, tuple):
        for part in node:
            yield from _classes_in(part, seen)


def _public_names(kinds: list[Kind]) -> dict[Kind, str]:
    """Sagwan's classes keep their names in every app. On a clash, a studio's class is renamed."""
    uses = Counter(map(_own_name, kinds))
    taken: dict[str, Kind] = {}
    for kind in kinds:
        name, module = _own_name(kind), kind.__module__.split(".")
        if uses[name] > 1 and module[0] not in PACKAGES:
            name = camel_case(f"_{module[-1]}") + name
        if name in taken:
            raise BadApp(
                f"{taken[name]} and {kind} would both be `{name}` in the protocol: "
                'give the newer another with `protocol_name = "..."` in its class'
            )
        taken[name] = kind
    return {kind: name for name, kind in taken.items()}


def _own_name(kind: Kind) -> str:
    plain: Any = get_origin(kind) or kind
    return _NAMES.get(plain) or vars(plain).get("protocol_name") or str(plain.__name__)


def _tag(kind: Kind) -> str:
    plain: Any = get_origin(kind) or kind
    return name_of(plain)


def _defined(kind: Kind, schema: Schema, name: str) -> Schema:
    """msgspec says what may be left out on reading. Most of what we write has every field."""
    plain: Any = get_origin(kind) or kind
    if not issubclass(plain, msgspec.Struct) or "properties" not in schema:
        return schema | {"title": name}
    always_whole = not plain.__struct_config__.omit_defaults
    required = list(schema["properties"]) if always_whole else schema["required"]
    if issubclass(plain, Command) and "id" not in required:
        required = [*required, "id"]
    return schema | {"title": name, "required": required}


def _union(title: str, refs: dict[str, str]) -> Schema:
    """`discriminator` is OpenAPI's. Without it, a generator cannot tell which member a frame is."""
    return {
        "title": title,
        "anyOf": [{"$ref": ref} for ref in refs.values()],
        "discriminator": {"propertyName": "type", "mapping": refs},
    }


def _title_unions(schema: Schema, title: str) -> None:
    """Names each union of classes within one field's schema."""
    choices = schema.get("anyOf", [])
    if sum("$ref" in choice for choice in choices) > 1:
        schema.setdefault("title", title)
    held = (schema.get("items"), schema.get("additionalProperties"), *schema.get("prefixItems", ()))
    for part in (*choices, *held):
        if isinstance(part, dict):
            _title_unions(part, title)


def _relinked(node: Any, refs: dict[str, str]) -> Any:
    if isinstance(node, list):
        return [_relinked(item, refs) for item in node]
    if isinstance(node, dict):
        return {key: _relinked(value, refs) for key, value in node.items()}
    return refs.get(node, node) if isinstance(node, str) else node
