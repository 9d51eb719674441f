"""Ids that a workbook holds as numbers or dates."""

import io
import zipfile
from datetime import date, time

import openpyxl
import pytest

from ops.content import builtin
from ops.game.imports.roster import read_roster

FIELDS = {"id": "id", "externalId": "external_id", "name": "name"}


def workbook(column, value, number_format):
    book = openpyxl.Workbook()
    hero = {"id": "a", "class": "mage", "level": 5, column: value}
    book.active.append(list(hero))
    book.active.append(list(hero.values()))
    book.active.cell(2, 3).number_format = '"Lv. "000'
    book.active.cell(2, list(hero).index(column) + 1).number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


def line_of(data):
    [line] = read_roster(data, builtin()).lines
    return line


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        ("76561198012345671", "General", "76561198012345671"),
        (123456789012345, "General", "123456789012345"),
        (123456789012345, "0.00E+00", "123456789012345"),
        (42, "00000", "00042"),
        (1234567, "00000", "1234567"),
        (42, r"0_);[Red]\(0\)", "42"),
        (42, '"KR-"0000', "KR-0042"),
        (1012345678, r"000\-0000\-0000", "010-1234-5678"),
        (1234567, "#,##0", "1,234,567"),
        (1.1, "0.00", "1.10"),
        (1.5, "General", "1.5"),
        (True, "General", "TRUE"),
        (date(2024, 3, 1), "yyyy-mm-dd", "2024-03-01"),
        (date(2024, 3, 1), r"m\-d;@", "3-1"),
        (date(2024, 3, 1), "yyyymmdd", "20240301"),
    ],
)
def test_an_id_is_what_the_sheet_shows_and_a_level_is_its_value(value, number_format, shown):
    for column, field in FIELDS.items():
        entry = line_of(workbook(column, value, number_format)).entry
        assert (getattr(entry, field), entry.level) == (shown, 5)


@pytest.mark.parametrize(
    ("value", "number_format", "why"),
    [
        (76561198012345671, "General", "loses the digits after the 15th"),
        (76561198012345689, "0", "loses the digits after the 15th"),
        (1234567890123450, "@", "loses the digits after the 15th"),
        (12.5, "000", "shows it rounded"),
        (date(2024, 3, 1), "mm-dd-yy", "turned into a date"),
        (time(1, 2), "h:mm", "turned into a date or a time"),
        (date(2024, 3, 1), "d-mmm", "in the format 'd-mmm'"),
        (1234, "[<=999]000;0-000", "in the format"),
    ],
)
def test_an_id_that_is_not_certain_refuses_its_row(value, number_format, why):
    for column in FIELDS:
        line = line_of(workbook(column, value, number_format))
        assert line.entry is None
        assert line.notes[0].startswith(column)
        assert why in line.notes[0]


@pytest.mark.parametrize(
    ("stored", "is_whole"),
    [("76561198012345671", True), ("76561198012345600", False), ("76561198012345664", False)],
)
def test_a_long_number_is_kept_only_if_no_spreadsheet_can_have_rounded_it(stored, is_whole):
    source = zipfile.ZipFile(io.BytesIO(workbook("externalId", 777, "General")))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b">777<", f">{stored}<".encode()))
    entry = line_of(file.getvalue()).entry
    assert (entry and entry.external_id) == (stored if is_whole else None)


def test_an_id_that_was_rounded_on_its_way_into_a_csv_is_refused():
    line = line_of(b"id,externalId,class,level\na,7.65611980123457e+16,mage,5")
    assert "rounded by a spreadsheet" in line.notes[0]
