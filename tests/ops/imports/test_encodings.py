"""Rosters in code pages, and in the UTFs."""

import random

import pytest

from ops.content import builtin
from ops.files.text import decode
from ops.game.imports.roster import read_roster

KOREAN = [
    "붉은도끼",
    "별지기",
    "새벽",
    "나그네",
    "미나",
    "김민수",
    "이서연",
    "박지훈",
    "최하은",
    "준",
    "똠방각하",
    "용사123",
    "xX검성Xx",
]
NAMES = {
    "cp949": KOREAN,
    "cp932": ["さくら", "山田太郎", "ユウキ", "魔法使い", "佐藤花子", "ひかり", "アリス"],
    "gbk": ["张伟", "王芳", "李小龙", "风之剑客", "孙悟空", "龙的传人", "暗夜精灵", "刘洋"],
    "cp1251": ["Иван", "Александр", "Мария", "Ольга", "Дмитрий", "Богатырь"],
}


def roster(names, encoding):
    rows = [f"h{n},{name},mage,5\n" for n, name in enumerate(names)]
    return "".join(["id,name,class,level\n", *rows]).encode(encoding)


@pytest.fixture
def rehearse(sagwan, db, tmp_path):
    def run(data, *options):
        (file := tmp_path / "roster").write_bytes(data)
        done = sagwan("import", file, "--dry-run", "--json", "--db", db, *options)
        return done, [line["hero"]["name"] for line in done.lines]

    return run


@pytest.mark.parametrize("encoding", NAMES)
def test_a_code_page_is_recognised_and_named(rehearse, encoding):
    done, names = rehearse(roster(NAMES[encoding], encoding))
    assert names == NAMES[encoding]
    assert f"as {encoding}. If the names look wrong, give --encoding" in done.err


def test_a_utf_goes_without_saying(rehearse):
    everyone = [name for names in NAMES.values() for name in names]
    done, names = rehearse(roster(everyone, "utf-8"))
    assert (names, done.err) == (everyone, "")


@pytest.mark.parametrize("encoding", ["cp949", "utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_one_korean_row_is_enough(encoding):
    for name in KOREAN:
        [line] = read_roster(roster([name], encoding), builtin()).lines
        assert line.entry.name == name


@pytest.mark.parametrize("encoding", ["cp949", "utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("form", ["{}", "★{}★", "♥{}♥", "≪{}≫", "{}™", "{}♪", "ㅋㅋ{}", "[{}]"])
def test_signs_and_rare_syllables_do_not_hide_korean(encoding, form):
    names = [form.format(name) for name in (*KOREAN, "쀍", "뷁")]
    for some in (names, names[:5], *([name] for name in names)):
        assert decode(roster(some, encoding)) == roster(some, "utf-8").decode()


def test_japanese_without_kana_is_not_taken_for_korean():
    names = ["太郎", "花子", "山田", "田中", "佐藤花子"]
    assert decode(roster(names, "cp932")) == roster(names, "utf-8").decode()


def test_a_short_cp949_file_is_not_taken_for_utf_16():
    for text in ('        "name": "미나",\n', "id,name\nh0,김민수\n"):
        assert decode(text.encode("cp949")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
def test_a_utf_holds_for_a_file_full_of_noise(encoding):
    parts, dice = ["★♥", "😀🔥", "ÀÉÎÕÜ", "™€", "미나", "Иван", "①②", "αβγ"], random.Random(0)
    for _ in range(100):
        names = ["".join(dice.sample(parts, 4)) for _ in range(5)]
        assert decode(roster(names, encoding)) == roster(names, "utf-8").decode()


@pytest.mark.parametrize(
    ("encoding", "header", "size"),
    [
        ("cp949", "아이디,이름,직업,레벨", 5),
        ("cp932", "ID,名前,職業,レベル", 10),
        ("cp1251", "ид,имя,класс,уровень", 10),
        ("gbk", "编号,名字,职业,等级", 30),
    ],
)
def test_rosters_of_an_ordinary_size_are_read_right(encoding, header, size):
    dice = random.Random(0)
    for _ in range(20):
        text = roster(dice.choices(NAMES[encoding], k=size), "utf-8").decode()
        for each in (text, text.replace("id,name,class,level", header)):
            assert decode(each.encode(encoding)) == each


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_holds_for_names_that_look_like_noise(encoding):
    for name in ("ÀÉÎÕÜ", "a€b™c", "♥미나♥"):
        [line] = read_roster(roster([name], encoding), builtin()).lines
        assert line.entry.name == name


@pytest.mark.parametrize(("name", "encoding"), [("张伟", "GBK"), ("Hélène", "cp1252")])
def test_the_option_overrides_a_wrong_guess(rehearse, name, encoding):
    as_json = f'[{{"id": "a", "name": "{name}", "class": "mage", "level": 5}}]'.encode(encoding)
    for data in (roster([name], encoding), as_json):
        assert "give --encoding" in rehearse(data)[0].err
        assert rehearse(data, "--encoding", encoding)[1] == [name]


@pytest.mark.parametrize(
    ("encoding", "status", "words"),
    [("utf-8", 1, "line 2 is not utf-8"), ("klingon", 2, "no text"), ("hex", 2, "no text")],
)
def test_an_encoding_that_does_not_fit_is_refused(rehearse, encoding, status, words):
    done, names = rehearse(roster(KOREAN, "cp949"), "--encoding", encoding)
    assert (done.status, names) == (status, [])
    assert words in done.err
