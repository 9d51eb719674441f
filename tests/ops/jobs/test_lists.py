import io

import pytest
from openpyxl import Workbook

from ops.files.text import Unreadable
from ops.jobs.lists import MAX_IDS, ids_in

COLUMNS = ["hero_id", "player_id", "id"]


def workbook(*rows):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "a1\n영웅\n007".encode(),
        "\ufeffa1\r\n\r\n 영웅\xa0\r\n007\r\n\r\n".encode(),
        "a1\r\n영웅\r\n007\r\n".encode("utf-16"),
        '# the bad night, again\n"a1",\n"영웅",\n"007"\n'.encode(),
        "a1, 영웅, 007".encode(),
        "hero_id\n-------\na1\n영웅\n007\n".encode(),
        "Overpaid\nid;Player ID;Hero ID\n1;p;a1\n2;p;영웅\n3;q;007\n".encode("cp949"),
        workbook(["a1"], ["영웅"], ["007"]),
        workbook(["xp", "heroId"], [5, "a1"], [6, "영웅"], [7, "007"]),
    ],
    ids=range(9),
)
def test_a_list_reads_the_same_however_it_was_saved(data):
    assert ids_in(data, COLUMNS) == ["a1", "영웅", "007"]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"\n \n", "has no ids"),
        (b"hero_id\n", "has no ids"),
        (b"a1,Mina\nb2,Jun\n", "row 1: has several values; put hero_id above"),
        (b"hero_id,player_id\na1,p\n,q\n", "row 3: hero_id is empty"),
        (b"a1\n" + b"x" * 200, "row 2: .* cannot be an id"),
        (b'{"hero_id": "a1"}\n', "is JSON"),
        (b"a\n" * (MAX_IDS + 1), "over 100,000 ids"),
    ],
    ids=range(7),
)
def test_a_list_that_is_unclear_is_refused_whole(data, said):
    with pytest.raises(Unreadable, match=said):
        ids_in(data, COLUMNS)
