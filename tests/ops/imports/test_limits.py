"""Files that are small on disk, and huge once parsed."""

import io
import tracemalloc
import zipfile

import openpyxl
import pytest

from ops.files import archive, limits
from ops.files.text import Unreadable
from ops.game.imports.roster import read_table

HEADER = b"id,class,level\n"
SHEET, STYLES = "xl/worksheets/sheet1.xml", "xl/styles.xml"
ROW = b"<row><c><v>1</v></c></row>"


def workbook(part, before, added, method=zipfile.ZIP_DEFLATED):
    book = openpyxl.Workbook()
    book.active.append(["id", "class", "level"])
    book.save(clean := io.BytesIO())
    source = zipfile.ZipFile(clean)
    with zipfile.ZipFile(file := io.BytesIO(), "w", method, compresslevel=1) as target:
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, data.replace(before, added + before, 1) if name == part else data)
    return file.getvalue()


def with_rows(rows):
    return workbook(SHEET, b"</sheetData>", rows)


FORMS = {
    "json": lambda n: b"[" + b"{}," * (n - 1) + b"{}]",
    "json in a field": lambda n: b'{"heroes": [' + b"{}," * (n - 1) + b'{"level": 1}]}',
    "json under ids": lambda n: b"{" + b'"a":{},' * (n - 1) + b'"b":{"level": 1}}',
    "json without brackets": lambda n: b"{}," * n,
    "json lines": lambda n: b"{}\n" * n,
    "broken json lines": lambda n: b"{}\n" + b"{x\n" * (n - 1),
    "csv": lambda n: b"Title\n" + HEADER + b"\na,,\n" * n,
    "xlsx": lambda n: with_rows(ROW * n),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_up_to_the_limit_and_no_further(form, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    assert len(read_table(FORMS[form](100)).rows) == 100
    with pytest.raises(Unreadable, match="limit of 100 rows"):
        read_table(FORMS[form](101))


@pytest.mark.parametrize(
    ("start", "piece", "end"),
    [
        (b"[", b"{},", b"{}]"),
        (b"", b"{},", b""),
        (b'[{"id": [', b"11,", b"1]}]"),
        (HEADER, b"ab\n", b""),
        (HEADER, b"ab,", b""),
    ],
)
def test_thirty_megabytes_of_values_are_refused_before_they_are_parsed(start, piece, end):
    data = start + piece * 10_000_000 + end
    tracemalloc.start()
    try:
        with pytest.raises(Unreadable, match="limit of 250,000 rows"):
            read_table(data)
        assert tracemalloc.get_traced_memory()[1] < 5 * len(data)
    finally:
        tracemalloc.stop()


def test_the_empty_rows_that_excel_leaves_at_the_end_do_not_count():
    assert len(read_table(HEADER + b"a,mage,1\n" + b",,,,,,,,\n" * 2**20).rows) == 1


BOMBS = {
    "rows": (lambda: with_rows(ROW * 260_000), "limit of 250,000 rows"),
    "one endless row": (lambda: with_rows(b"<row>%b</row>" % (b"<c/>" * 20_000)), "more cells"),
    "styles": (
        lambda: workbook(STYLES, b"</cellXfs>", b"<xf/>" * 260_000),
        "styles than the limit",
    ),
    "entities": (
        lambda: workbook(SHEET, b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]>'),
        "XML entities",
    ),
    "bzip2": (lambda: workbook(SHEET, b"", b"", zipfile.ZIP_BZIP2), "not compressed with deflate"),
    "bytes": (lambda: with_rows(b" " * archive.MAX_UNPACKED_BYTES), "more than 128 MiB"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_workbook_that_would_fill_memory_never_reaches_openpyxl(bomb, monkeypatch):
    make, words = BOMBS[bomb]
    monkeypatch.delattr(openpyxl, "load_workbook")
    with pytest.raises(Unreadable, match=words):
        read_table(make())
