"""Reads a file of saved heroes, as people and programs write them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from events.character import SpUpgrades
from ops.files.cells import DecimalMark, did_you_mean, normalise, parse_choice, parse_int
from ops.files.records import parse_records
from ops.files.table import Column, Row, Table
from ops.game.imports.entry import Entry, faults_of
from rules.content import Content
from rules.content.heroes import AdvancedClass, BaseClass

_POINTS = "spUpgrades"
_STATS = {
    "hp": ("체력",),
    "attack": ("공격력",),
    "attackSpeed": ("공격 속도", "공속"),
    "speed": ("이동 속도", "이속"),
    "range": ("사거리",),
}
COLUMNS = (
    Column("id", aliases=("hero id", "character id", "영웅 ID", "캐릭터 ID"), as_shown=True),
    Column("externalId", False, ("account", "account id", "계정", "계정 ID"), as_shown=True),
    Column(
        "name", False, ("hero name", "character name", "nickname", "이름", "닉네임"), as_shown=True
    ),
    Column("class", aliases=("base class", "hero class", "직업", "기본 직업")),
    Column("level", aliases=("lv", "lvl", "레벨")),
    Column("advancedClass", False, ("전직", "전직 직업")),
    Column("tier", False, ("티어", "단계")),
    Column(_POINTS, False),
    *(
        Column(stat, False, (f"spUpgrades.{stat}", f"SP {stat}", *korean))
        for stat, korean in _STATS.items()
    ),
)

_NOTHING = {"", "-", "–", "—", "null", "none", "nil", "n/a", "na", "nan", "\\n", "없음"}
"""How people and database exports write an empty cell."""

_NO_ACCOUNT = {"", "-", "NULL", "NONE", "N/A", "\\N"}
"""The same for an account, but fewer: one may well be called `nan`."""
_BREAKS = re.compile(r"[\t\r\n]+")
_decode_points = msgspec.json.Decoder(dict[str, int | float | str | None]).decode


class Line(NamedTuple):
    row: int
    entry: Entry | None
    notes: list[str]
    """Without an entry, why the row is refused."""


class Roster(NamedTuple):
    lines: list[Line]
    ignored: tuple[str, ...]
    """The file's other columns or fields."""


def read_roster(data: bytes, content: Content) -> Roster:
    """Raises `Unreadable` if the file as a whole cannot be read."""
    return roster_in(read_table(data), content)


def read_table(data: bytes, encoding: str | None = None) -> Table:
    return parse_records(data, COLUMNS, [_POINTS], encoding)


def roster_in(table: Table, content: Content) -> Roster:
    classes, paths = _spellings(content.classes), _spellings(content.advancements)
    lines = [_Cells(row, table.decimal_mark).line(classes, paths) for row in table.rows]
    return Roster(lines, table.other_headers)


def _spellings(classes: Mapping[str, BaseClass | AdvancedClass]) -> dict[str, str]:
    named = {normalise(n): id for id, each in classes.items() for n in (each.name.en, each.name.ko)}
    return named | {normalise(id): id for id in classes}


class _Cells:
    """Gathers every fault of a row, so that one pass over the file can mend them all."""

    def __init__(self, row: Row, mark: DecimalMark) -> None:
        self._row, self._cells, self._mark = row, row.cells, mark
        self._faults: list[str] = []

    def line(self, classes: Mapping[str, str], paths: Mapping[str, str]) -> Line:
        if self._row.fault:
            return Line(self._row.number, None, [self._row.fault])
        notes = []
        name = _BREAKS.sub(" ", self._cells["name"])
        if not name:
            notes.append("name is missing: the id stands in for it")
        elif name != self._cells["name"]:
            notes.append("name had a tab or a line break, which is now a space")
        account = self._cells["externalId"]
        if account.upper() in _NO_ACCOUNT and account:
            notes.append(f"externalId {account!r} is taken to mean that there is no owner")
        path = self._text("advancedClass")
        if path and normalise(path) not in paths:
            notes.append(f"advancedClass {path[:64]!r} is unknown; {_advice(path, paths)}")
        entry = Entry(
            id=self._cells["id"],
            base_class=self._class(classes),
            level=self._number("level", None),
            sp_upgrades=self._points(),
            advanced_class=path and paths.get(normalise(path), path),
            tier=self._number("tier", 1),
            name=name or self._cells["id"] or "?",
            external_id=None if account.upper() in _NO_ACCOUNT else account,
        )
        if faults := self._faults + faults_of(entry):
            return Line(self._row.number, None, faults)
        return Line(self._row.number, entry, notes)

    def _text(self, column: str) -> str | None:
        text = self._cells[column]
        return None if text.casefold() in _NOTHING else text

    def _class(self, classes: Mapping[str, str]) -> str:
        text = self._text("class")
        if text is None:
            self._faults.append("class is missing")
        elif normalise(text) not in classes:
            self._faults.append(f"class {text[:64]!r} is no base class; {_advice(text, classes)}")
        return classes.get(normalise(text or ""), "")

    def _points(self) -> SpUpgrades:
        """If the row has `spUpgrades`, a field such as `hp` is the hero's stat: ignore it."""
        if (text := self._text(_POINTS)) is not None:
            self._cells = self._cells | dict.fromkeys(_STATS, "")
            try:
                for stat, points in _decode_points(text.encode(errors="replace")).items():
                    self._cells[parse_choice(stat, _STATS)] = "" if points is None else str(points)
            except (ValueError, msgspec.DecodeError) as error:
                self._faults.append(f"{_POINTS}: {error}")
        return SpUpgrades(*(self._number(stat, 0) for stat in _STATS))

    def _number(self, column: str, default: int | None) -> int:
        text = self._text(column)
        if text is None and default is None:
            self._faults.append(f"{column} is missing")
        try:
            return parse_int(text, self._mark) if text else default or 0
        except ValueError as error:
            self._faults.append(f"{column}: {error}")
            return 0


def _advice(text: str, spellings: Mapping[str, str]) -> str:
    return did_you_mean(text[:64], dict.fromkeys(spellings.values()))
