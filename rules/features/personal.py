"""Keeps text that people wrote out of the log, so that it can be erased.

The engine stores such text beside the commit, and hands the rules a reference in its place. Events,
letters and states carry the reference, and it becomes the text again in a view or a sentence.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin

from msgspec import Meta, Struct
from msgspec.structs import fields, force_setattr

from rules.features.messages import VISIBLE

T = TypeVar("T")

_MARK = Meta(extra={"personal": True})
_PREFIX = "personal:"
_OR_EARLIER = "*"

Personal = Annotated[str, _MARK]
"""In a view it is None once erased, so declare it there as `Personal | None`."""
Name = Annotated[str, _MARK, Meta(min_length=1, max_length=64, pattern=VISIBLE)]
"""For a command: personal text of one line, with something visible. Elsewhere use `Personal`."""


class Reference(NamedTuple):
    """Where a text is stored."""

    stream: str
    version: int
    field: str

    def __str__(self) -> str:
        return f"{_PREFIX}{self.stream}:{self.version}:{self.field}"

    @classmethod
    def as_of(cls, stream: str, version: int, field: str) -> "Reference":
        """To a text that later commits replace: the last one that was written up to `version`."""
        return cls(stream, version, field + _OR_EARLIER)

    @property
    def replaceable_field(self) -> str | None:
        """The stored field of one that `as_of` made."""
        return self.field.removesuffix(_OR_EARLIER) if self.field.endswith(_OR_EARLIER) else None

    @classmethod
    def parse(cls, text: str) -> "Reference | None":
        rest, _, field = text.removeprefix(_PREFIX).rpartition(":")
        stream, _, version = rest.rpartition(":")
        is_one = text.startswith(_PREFIX) and version.isdecimal() and len(version) < 10
        return cls(stream, int(version), field) if is_one else None


def with_texts(value: T, change: Callable[[str, str], str | None]) -> T:
    """The value with `change(path, text)` in the place of each personal text, at any depth."""
    return _walk(value, change, "", is_personal=False)  # type: ignore[no-any-return]


def texts_in(value: object) -> dict[str, str]:
    """Each personal text in a value, by its path."""
    found: dict[str, str] = {}
    with_texts(value, found.setdefault)
    return found


@cache
def holds_text(kind: type[Struct]) -> bool:
    return bool(_fields_to_visit(kind))


def marks_text(annotation: object) -> bool:
    """Whether the strings of a field of this type are personal."""
    return annotation is _MARK or any(map(marks_text, get_args(annotation)))


def _walk(value: Any, change: Callable[[str, str], Any], path: str, *, is_personal: bool) -> Any:
    if isinstance(value, Struct):
        if plan := _fields_to_visit(type(value)):
            # `replace` would run the checks of a `__post_init__` again.
            value = value.__copy__()  # type: ignore[attr-defined]
        for name, is_marked in plan:
            part, at = getattr(value, name), f"{path}.{name}" if path else name
            if is_marked and isinstance(part, str):
                force_setattr(value, name, change(at, part))
            else:
                force_setattr(value, name, _walk(part, change, at, is_personal=is_marked))
        return value
    if isinstance(value, str):
        return change(path, value) if is_personal else value
    if isinstance(value, dict):
        parts = _walk(list(value.values()), change, path, is_personal=is_personal)
        return dict(zip(value, parts, strict=True))
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(
            _walk(part, change, f"{path}.{index}".removeprefix("."), is_personal=is_personal)
            for index, part in enumerate(value)
        )
    return value


@cache
def _fields_to_visit(kind: type[Struct]) -> list[tuple[str, bool]]:
    """Each field that can hold personal text, and whether its own strings are such."""
    return [
        (field.name, marks_text(field.type))
        for field in fields(kind)
        if _may_hold_text(field.type, frozenset({kind}))
    ]


def _may_hold_text(annotation: Any, seen: frozenset[type]) -> bool:
    if annotation is _MARK or annotation is Any or isinstance(annotation, TypeVar):
        return True
    parts, kind = list(get_args(annotation)), get_origin(annotation) or annotation
    if isinstance(kind, type) and issubclass(kind, Struct):
        if kind in seen:
            return True
        parts, seen = parts + [field.type for field in fields(kind)], seen | {kind}
    return any(_may_hold_text(part, seen) for part in parts)
