"""The types of the HTTP routes, as the schemas of an OpenAPI document."""

import ast
import inspect
import sys
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import pairwise
from typing import Any, get_args, get_origin

import msgspec

from gateway.endpoints import SCHEMAS
from ops.protocol.schema import Kind, Schema, classes_in, parts_of, reachable
from rules.features.personal import marks_text


class Components:
    """The schema of each type, and by name those of the classes that they refer to."""

    def __init__(self, taken: Collection[Kind], given: Collection[Kind]) -> None:
        """`taken` are the types of requests, and `given` those of replies."""
        decoded, encoded = classes_in(taken), classes_in(given)
        kinds = [*taken, *given, *decoded, *encoded]
        schemas, named = msgspec.json.schema_components(
            kinds, schema_hook=lambda _: {}, ref_template=SCHEMAS + "{name}"
        )
        self._schemas = dict(zip(kinds, _portable(schemas), strict=True))
        self._named: dict[str, Schema] = _portable(named)
        for kind in dict.fromkeys(decoded + encoded):
            plain, schema = get_origin(kind) or kind, self.definition(kind)
            if issubclass(plain, msgspec.Struct) and "properties" in schema:
                _document_fields(plain, schema)
                (_as_read if kind in decoded else _as_written)(plain, schema)

    def schema(self, kind: Kind) -> Schema:
        found: Schema = self._schemas[kind]
        return found

    def definition(self, kind: Kind) -> Schema:
        """What the class's schema refers to."""
        schema = self.schema(kind)
        return self._named[schema["$ref"].removeprefix(SCHEMAS)] if "$ref" in schema else schema

    def define(self, name: str, schema: Schema) -> None:
        self._named[name] = schema

    def used_by(self, part: object) -> dict[str, Schema]:
        return {name: self._named[name] for name in sorted(reachable(part, self._named))}


def any_of(schemas: Iterable[Schema]) -> Schema:
    """JSON Schema allows no empty `anyOf`."""
    return {"anyOf": choices} if (choices := list(schemas)) else {"not": {}}


def _portable(node: Any) -> Any:
    """Rewrites what only Python understands in a pattern, and what few tools do beside a `$ref`."""
    if isinstance(node, list | tuple):
        return [_portable(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: _portable(value) for key, value in node.items()}
    if isinstance(pattern := node.get("pattern"), str):
        node["pattern"] = pattern.replace(r"\A", "^").replace(r"\Z", "$").removesuffix(r"(?!\n)")
    if "$ref" in node and "allOf" in node:
        node["allOf"].insert(0, {"$ref": node.pop("$ref")})
    return node


def _as_read(kind: type[msgspec.Struct], schema: Schema) -> None:
    """msgspec gives no format to a time that may lack its offset."""
    for field in msgspec.structs.fields(kind):
        if datetime in (field.type, *get_args(field.type)):
            for part in _strings_in(schema["properties"][field.encode_name]):
                part["format"] = "date-time"


def _as_written(kind: type[msgspec.Struct], schema: Schema) -> None:
    """msgspec says what may be read. A reply has every field, and null for text that was erased."""
    if not kind.__struct_config__.omit_defaults:
        unset = [f.encode_name for f in msgspec.structs.fields(kind) if f.default is msgspec.UNSET]
        schema["required"] = [name for name in schema["properties"] if name not in unset]
    for field in msgspec.structs.fields(kind):
        if marks_text(field.type):
            for part in _strings_in(schema["properties"][field.encode_name]):
                part["type"] = ["string", "null"]


def _document_fields(kind: type[msgspec.Struct], schema: Schema) -> None:
    docs: dict[str, str] = {}
    for base in reversed(kind.__mro__):
        docs |= _field_docs(base.__module__).get(base.__qualname__, {})
    for field in msgspec.structs.fields(kind):
        if field.name in docs:
            schema["properties"][field.encode_name].setdefault("description", docs[field.name])


@cache
def _field_docs(module: str) -> dict[str, dict[str, str]]:
    """By class, the string that follows each field. Python keeps these only in the source."""
    try:
        tree = ast.parse(inspect.getsource(sys.modules[module]))
    except (KeyError, OSError, TypeError):
        return {}
    return {
        node.name: dict(_strings_after_fields(node))
        for node in tree.body
        if isinstance(node, ast.ClassDef)
    }


def _strings_after_fields(node: ast.ClassDef) -> Iterator[tuple[str, str]]:
    for pair in pairwise(node.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(doc))):
                yield name, inspect.cleandoc(doc)


def _strings_in(schema: Schema) -> list[Schema]:
    return [part for part in parts_of(schema) if part.get("type") == "string"]
