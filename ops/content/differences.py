"""What differs between two versions of the content, value by value."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from events.base import Value

MOST_CHARACTERS = 120

_ABSENT = object()


class ContentChange(Value, frozen=True):
    place: str
    """The table, then the row's id or the keys, as in `classes.warrior.hp`. Lists count from 1."""
    kind: Literal["changed", "added", "removed", "reordered"]
    before: str | None
    after: str | None


def differences(before: Any, after: Any) -> Iterator[ContentChange]:
    for table in after.__struct_fields__:
        if table != "version":
            yield from _between(table, getattr(before, table), getattr(after, table))


def _between(place: str, before: object, after: object) -> Iterator[ContentChange]:
    if before is _ABSENT:
        yield ContentChange(place, "added", None, _shown(after))
    elif after is _ABSENT:
        yield ContentChange(place, "removed", _shown(before), None)
    elif isinstance(before, Struct) and isinstance(after, Struct) and type(before) is type(after):
        yield from _by_key(place, asdict(before), asdict(after))
    elif isinstance(before, dict) and isinstance(after, dict):
        yield from _by_key(place, before, after)
    elif isinstance(before, tuple) and isinstance(after, tuple) and _has_rows(before + after):
        yield from _by_position(place, before, after)
    elif before != after:
        yield ContentChange(place, "changed", _shown(before), _shown(after))


def _by_key(
    place: str, before: Mapping[Any, object], after: Mapping[Any, object]
) -> Iterator[ContentChange]:
    for key in {**before, **after}:
        yield from _between(f"{place}.{key}", before.get(key, _ABSENT), after.get(key, _ABSENT))
    old, new = [key for key in before if key in after], [key for key in after if key in before]
    if moved := [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]:
        yield ContentChange(place, "reordered", *map(_shown, zip(*moved, strict=True)))


def _by_position(
    place: str, before: Sequence[object], after: Sequence[object]
) -> Iterator[ContentChange]:
    """Lines the rows up first, so that one new row does not seem to change all below it."""
    old, new = ([msgspec.json.encode(row) for row in rows] for rows in (before, after))
    for _, *ends in SequenceMatcher(None, old, new).get_opcodes():
        for was, now in zip_longest(range(*ends[:2]), range(*ends[2:])):
            yield from _between(
                f"{place}[{(was if now is None else now) + 1}]",
                _ABSENT if was is None else before[was],
                _ABSENT if now is None else after[now],
            )


def _has_rows(items: Sequence[object]) -> bool:
    return any(isinstance(item, Struct | dict) for item in items)


def _shown(value: object) -> str:
    """Text is whole, since its end may be what has changed. Anything else is JSON, cut short."""
    if isinstance(value, str):
        return value
    text = msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    return text if len(text) <= MOST_CHARACTERS else text[: MOST_CHARACTERS - 1] + "…"
