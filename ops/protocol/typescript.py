"""The protocol's schema as TypeScript types, a line for each."""

import json

from ops.protocol.schema import Schema

_HEADER = "// Generated from the server's types by `make protocol`. Do not edit.\n\n"
_PLAIN = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean"}


def declarations(schema: Schema) -> str:
    return _HEADER + "".join(_declared(name, one) for name, one in schema["$defs"].items())


def _declared(name: str, schema: Schema) -> str:
    summary = " ".join(schema.get("description", "").split()).replace("*/", "* /")
    comment = f"/** {summary} */\n" if summary else ""
    return f"{comment}export type {name} = {_type(schema)};\n"


def _key(name: str) -> str:
    return name if name.isidentifier() else json.dumps(name)


def _type(schema: Schema) -> str:
    match schema:
        case {"$ref": str(ref)}:
            return ref.rpartition("/")[2]
        case {"anyOf": choices}:
            return " | ".join(map(_type, choices))
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"type": "null"}:
            return "null"
        case {"prefixItems": items}:
            return f"[{', '.join(map(_type, items))}]"
        case {"type": "array"}:
            item = _type(schema.get("items", {}))
            return f"({item})[]" if "|" in item else f"{item}[]"
        case {"properties": properties, "required": required}:
            fields = (
                f"{_key(name)}{'' if name in required else '?'}: {_type(one)}"
                for name, one in properties.items()
            )
            return f"{{ {'; '.join(fields)} }}"
        case {"type": "object"}:
            return f"Record<string, {_type(schema.get('additionalProperties', {}))}>"
        case _:
            return _PLAIN.get(schema.get("type", ""), "unknown")
