import csv
import io
import sys
import unicodedata
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ops.files.table import Column, parse_table
from ops.files.text import MAX_BYTES, Unreadable, parse_toml, read_bytes

COLUMNS = [Column("id"), Column("name", aliases=("이름",)), Column("max_hp", required=False)]
CLEAN = "id,name,max_hp\na,전사,400\nb,궁수,280\n"
ROWS = [["a", "전사", "400"], ["b", "궁수", "280"]]


def cells(data):
    rows = parse_table(data, COLUMNS).rows
    assert not any(row.fault for row in rows)
    return [list(row.cells.values()) for row in rows]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp949"]
)
def test_every_usual_encoding_reads_the_same(encoding):
    assert cells(CLEAN.encode(encoding)) == ROWS
    assert cells("id,name\na,Mina\n".encode(encoding))[0][:2] == ["a", "Mina"]


def test_cp949_names_with_signs_are_not_taken_for_single_bytes():
    rows = [[f"h{n}", name, "3"] for n, name in enumerate(["박민준", "탱커", "xX검Xx", "★미나★"])]
    text = "id,name,max_hp\n" + "".join(",".join(row) + "\n" for row in rows)
    assert cells(text.encode("cp949")) == rows


@pytest.mark.parametrize("name", ["♥닫기♥", "★미나★", "〃쀍〃", "≪철수≫", "민수™", "ㅋㅋ도윤♪"])
def test_utf8_is_never_taken_for_anything_else(name):
    assert cells(f"id,name,max_hp\nh0,{name},3\n".encode()) == [["h0", name, "3"]]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        "sep=^\n" + CLEAN.replace(",", "^"),
        "Heroes, by name, 2026\n\n" + CLEAN.replace(",", ";") + ";;\n",
        CLEAN.replace("\n", ",,\n") + "\x1a",
        unicodedata.normalize("NFD", CLEAN),
        'Max HP, 이름 ,ID\n400, "전사" ,a\n280,궁수\xa0,b',
        "id,name,max_hp,note\na,전사,400,strong\n,,,only a note\nb,궁수,280\n",
        "id,name,max_hp\na,전사,400\n\ufeffid,name,max_hp\nb,궁수,280\n",
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(text):
    assert cells(text.encode()) == ROWS


def test_a_roster_from_excel_keeps_its_row_numbers():
    data = read_bytes(Path(__file__).with_name("heroes-excel.csv"))
    table = parse_table(data, [Column("externalId"), Column("name")])
    assert (table.header_row, table.decimal_mark) == (3, ",")
    assert table.rows[0] == (4, {"externalId": "account-h1", "name": "붉은도끼"}, None)
    assert len(table.rows) == 4


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    table = parse_table(b'Title\n\nid,name\na,"two\nlines"\n\nb,x\n', COLUMNS)
    assert [row.number for row in table.rows] == [4, 6]


@pytest.mark.parametrize(
    ("row", "fault"), [("a,x,1,200", "'200' lies beyond the last column"), ("a,#REF!,1", "#REF!")]
)
def test_a_bad_row_is_marked_and_the_others_still_read(row, fault):
    bad, good = parse_table(f"id,name,max_hp\n{row}\nb,y,2\n".encode(), COLUMNS).rows
    assert fault in bad.fault
    assert good.fault is None


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \r\n", "is empty"),
        (b"a,b\n1,2\n", "has no header row; it needs the columns id, name"),
        (b"id,nome\na,x\n", r"row 1: the header has no column name \(not recognised: nome\)"),
        (b"id,name,Name\n", "the column name twice"),
        (b'id,name\na,"x\nb,y\n', "row 2: a quotation mark is left open"),
        (b'id,name\na,"x', "row 2: a quotation mark is left open"),
        (b'id,name\na,"x\nb,"y"\nc,z\n', "row 2: a quotation mark"),
        (b"id,name\na,b\x98\xff", "line 2 is not utf_8 text"),
        (b"id,name\na,x\x00\nb,y\n", "line 2 has the control code"),
        (b"\xd0\xcf\x11\xe0....", "old or password-protected Excel"),
        (b"PK\x03\x04cut short", "not a readable xlsx"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(data, message):
    with pytest.raises(Unreadable, match=message):
        parse_table(data, COLUMNS)


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as stream:
        stream.truncate(MAX_BYTES + 1)
    with pytest.raises(Unreadable, match="limit of 32 MiB"):
        read_bytes(tmp_path / "big.csv")


def test_a_workbook_reads_from_the_sheet_that_has_the_table():
    rows = [["Title"], [], ["ID", "Name", "Max HP"], ["a", "전사", 400], ["b", "궁수", 280.0]]
    data = workbook([["Read me"]], rows)
    assert cells(data) == ROWS
    assert [row.number for row in parse_table(data, COLUMNS).rows] == [4, 5]
    with pytest.raises(Unreadable, match="more than one sheet"):
        parse_table(workbook(rows, rows), COLUMNS)


def test_a_formula_without_a_result_does_not_pass_for_an_empty_cell():
    table = parse_table(workbook([["id", "name", "max_hp"], ["a", "x", "=2*200"]]), COLUMNS)
    assert "formula under max_hp has no saved result" in table.rows[0].fault


def test_without_openpyxl_a_workbook_names_the_extra(monkeypatch):
    data = workbook([["id", "name"]])
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(Unreadable, match=r"install sagwan\[xlsx\]"):
        parse_table(data, COLUMNS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_toml_reads_as_windows_editors_save_it(encoding):
    assert parse_toml('name\u3000= "전사"\r\n'.encode(encoding)) == {"name": "전사"}


WORDS = st.text('ab전사1,;|"\t\n ', max_size=6).map(lambda text: f"<{text}>")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.lists(WORDS, min_size=3, max_size=3), max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp949"]),
)
def test_whatever_a_csv_writer_writes_reads_back(rows, separator, line_end, quoting, encoding):
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([["Title"], ["id", "name", "max_hp"], *rows])
    assert cells(stream.getvalue().encode(encoding)) == rows


PIECES = [b"id", b"name", b"sep=", b",", b";", b'"', b"\n", b"\r", b" ", b"\xff\xfe", b"PK\x03\x04"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from([b"", b"id,name\n"]),
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=2), max_size=12),
)
def test_any_bytes_give_a_table_or_a_reason(start, pieces):
    try:
        table = parse_table(start + b"".join(pieces), COLUMNS)
    except Unreadable:
        return
    assert all(row.number > table.header_row and len(row.cells) == 3 for row in table.rows)
