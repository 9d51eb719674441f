"""Takes the JSON of many commits apart into shapes and columns of numbers, and puts it together.

A shape is an event's text with `%d` for each number. Like numbers then lie together, and as small
differences, so the result compresses to about half of what the plain text does. It knows nothing of
any event's meaning, and gives back the very bytes.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice, repeat
from operator import add, sub

import msgspec

SAMPLE = 128
"""How many of a column's numbers decide what it is stored relative to."""

_BETWEEN_EVENTS = re.compile(rb'(?<=}),(?={"type")')
_NUMBER = re.compile(rb"(?<=[:,\[#])(0|-?[1-9][0-9]{0,14})")

_PLAIN, _PREVIOUS = 0, -1
"""Any other base is the column that many to the left. The leftmost is the match clock."""


class Column(msgspec.Struct, array_like=True):
    base: int
    differences: list[int]


class Parts(msgspec.Struct, array_like=True):
    shapes: list[bytes]
    events: list[int]
    """The shape of each."""
    counts: list[int]
    """Of each commit's events."""
    columns: list[list[Column]]
    """For each shape."""


class Splitter:
    def __init__(self) -> None:
        self.parts = Parts([], [], [], [])
        self._numbers: dict[tuple[bytes, ...], int] = {}
        self._cells: list[list[int]] = []
        """For each shape, row after row. Many small lists would set off garbage collections."""

    def add(self, events: bytes, t: int) -> None:
        """`events` is a JSON array."""
        for event in (found := _BETWEEN_EVENTS.split(events[1:-1])):
            pieces = _NUMBER.split(event)
            texts = tuple(pieces[::2])
            if (shape := self._numbers.get(texts)) is None:
                shape = self._numbers[texts] = len(self._cells)
                self.parts.shapes.append(b"%d".join(text.replace(b"%", b"%%") for text in texts))
                self._cells.append([])
            self._cells[shape] += (t, *map(int, pieces[1::2]))
            self.parts.events.append(shape)
        self.parts.counts.append(len(found))

    def finish(self) -> Iterator[None]:
        """Completes `parts`. It yields after each column, so that the caller can pause."""
        for texts, cells in zip(self._numbers, self._cells, strict=True):
            table, columns = [cells[n :: len(texts)] for n in range(len(texts))], []
            for number in range(1, len(table)):
                columns.append(_column(table, number))
                yield
            self.parts.columns.append(columns)


def join(parts: Parts, ts: Sequence[int]) -> Iterator[bytes]:
    """Each commit's events. Raises ValueError if the parts do not fit together."""
    clocks: list[list[int]] = [[] for _ in parts.shapes]
    try:
        each_t = chain.from_iterable(map(repeat, ts, parts.counts))
        for shape, t in zip(parts.events, each_t, strict=True):
            clocks[shape].append(t)
        events = list(map(_events, parts.shapes, clocks, parts.columns))
        shapes = iter(parts.events)
        for count in parts.counts:
            yield b"[%b]" % b",".join([next(events[shape]) for shape in islice(shapes, count)])
    except (IndexError, TypeError, StopIteration) as error:
        raise ValueError("the parts do not fit together") from error


def _column(table: list[list[int]], number: int) -> Column:
    def differences(base: int, values: Sequence[int]) -> Iterator[int]:
        if base == _PLAIN:
            return iter(values)
        return map(sub, values, (0, *values) if base == _PREVIOUS else table[number - base])

    bases = (_PLAIN, _PREVIOUS, number, *range(1, min(number, 3)))
    sample = table[number][:SAMPLE]
    best = min(bases, key=lambda base: len(set(differences(base, sample))))
    return Column(best, list(differences(best, table[number])))


def _events(shape: bytes, clock: list[int], columns: list[Column]) -> Iterator[bytes]:
    table = [clock]
    for column in columns:
        if column.base == _PLAIN:
            table.append(column.differences)
        elif column.base == _PREVIOUS:
            table.append(list(accumulate(column.differences)))
        else:
            table.append(list(map(add, column.differences, table[-column.base])))
    yield from map(shape.__mod__, zip(*table[1:], strict=True) if columns else repeat(()))
