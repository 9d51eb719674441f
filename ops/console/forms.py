"""A form for any struct, from the types of its fields."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct, inspect

from events.times import to_iso
from gateway.http import Refused, filled
from gateway.inbound import bad_message
from ops.console.viewer import Viewer
from ops.staff.words import shown

T = TypeVar("T", bound=Struct)

ONE_LINE = 200
"""Text that may be longer gets a box of several lines."""


class Field(NamedTuple):
    name: str
    required: bool
    type: Literal["text", "number", "time", "json"]
    choices: tuple[str, ...] = ()
    is_long: bool = False


def fields_of(shape: type[Struct]) -> list[Field]:
    found = msgspec.structs.fields(shape)
    return [_field(one.encode_name, one.required, inspect.type_info(one.type)) for one in found]


def read(shape: type[T], form: Mapping[str, object], viewer: Viewer) -> T:
    given = dict(form)
    for field in fields_of(shape):
        if field.type == "time" and (text := given.get(field.name)):
            given[field.name] = to_iso(viewer.moment(str(text), field=field.name))
        elif field.type != "text" and (text := given.get(field.name)):
            try:
                given[field.name] = msgspec.json.decode(str(text))
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                raise Refused(bad_message(f"`{field.name}` is not valid {field.type}")) from None
    return filled(shape, given)


def _field(name: str, required: bool, kind: inspect.Type) -> Field:
    match kind:
        case inspect.Metadata(type=inner) | inspect.UnionType(types=(inner, inspect.NoneType())):
            return _field(name, required, inner)
        case inspect.StrType(max_length=int(longest)) if longest > ONE_LINE:
            return Field(name, required, "text", is_long=True)
        case inspect.StrType() | inspect.DateType():
            return Field(name, required, "text")
        case inspect.DateTimeType():
            return Field(name, required, "time")
        case inspect.IntType() | inspect.FloatType():
            return Field(name, required, "number")
        case inspect.BoolType():
            return Field(name, required, "text", ("false", "true"))
        case inspect.LiteralType(values=values):
            return Field(name, required, "text", tuple(map(shown, values)))
        case inspect.EnumType(cls=members):
            return Field(name, required, "text", tuple(shown(one.value) for one in members))
        case _:
            return Field(name, required, "json")
