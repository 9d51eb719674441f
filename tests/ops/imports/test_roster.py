import io
import json
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.base import Commit
from events.character import SpUpgrades
from ops.content import builtin
from ops.files.text import Unreadable
from ops.game.imports.intake import Judge
from ops.game.imports.roster import COLUMNS, read_roster
from rules.hero.repairs import repairs
from rules.hero.saved import ImportHero, SavedHero, arrive
from rules.hero.state import fold
from tests.support.builtin import CODEC

HERE = Path(__file__).parent
JSON, CSV = ((HERE / name).read_text("utf-8") for name in ("heroes.json", "heroes.csv"))
SAVED = json.loads(JSON)
LINES = "\n".join(map(json.dumps, SAVED))
QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def read(data):
    return read_roster(data if isinstance(data, bytes) else data.encode(), builtin()).lines


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in ["Roster", *CSV.splitlines()]:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(file)
    return file.getvalue()


SAME = {
    "csv": CSV,
    "excel's csv": (HERE.parent / "files" / "heroes-excel.csv").read_bytes(),
    "xlsx": workbook(),
    "cp949": CSV.encode("cp949"),
    "a title in brackets": "[2026] 영웅 목록\n" + CSV,
    "null for nothing": CSV.replace(",,", ",NULL,"),
    "json lines": LINES + "\n\n",
    "utf-16 json": JSON.encode("utf-16"),
    "objects one after another": "\n".join(json.dumps(hero, indent=2) for hero in SAVED),
    "in a field": json.dumps({"count": 4, "tags": ["a"], "heroes": SAVED}),
    "in a named export": json.dumps({"id": 7, "name": "nightly", "data": {"heroes": SAVED}}),
    "under their ids": json.dumps({hero["id"]: hero for hero in SAVED}),
    "only under their ids": json.dumps({h["id"]: {k: h[k] for k in h if k != "id"} for h in SAVED}),
    "snake case": JSON.replace("advancedClass", "advanced_class").replace("spUp", "sp_up"),
    "numbers as text": JSON.replace(": 55", ': " 55"').replace(": 10,", ": 10.0,"),
    "stats beside the points": JSON.replace('"tier"', '"hp": 628, "tier"'),
    "points as json text": json.dumps(
        [hero | {"spUpgrades": json.dumps(hero["spUpgrades"])} for hero in SAVED]
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_reads_the_same_however_it_was_saved(form):
    assert [line.entry for line in read(SAME[form])] == [line.entry for line in read(JSON)]


def test_a_table_may_hold_the_points_as_json():
    [line] = read('id,class,level,spUpgrades\na,mage,9,"{""attackSpeed"": 3}"')
    assert line.entry.sp_upgrades == SpUpgrades(attack_speed=3)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ('"class": "mage"', "level is missing"),
        ('"level": 3', "class is missing"),
        ('"class": "warior", "level": 3', "did you mean warrior?"),
        ('"class": "mage", "level": 3.5', "not a whole number"),
        ('"class": "mage", "level": true', "level must be text or a number"),
        ('"class": "mage", "level": 3, "Level": 4', "level is given twice"),
        ('"class": "mage", "level": 3, "spUpgrades": {"hp": -1}', "must be from 0"),
        ('"class": "mage", "level": 3, "spUpgrades": [1, 2]', "spUpgrades"),
        ('"class": "mage", "level": 3, "spUpgrades": {"atack": 1}', "did you mean attack?"),
        ('"class": "mage", "level": 3, "name": "a\\u0000"', "control code"),
        ('"class": "mage", "level": 3, "externalId": "7.65612E+16"', "rounded by a spreadsheet"),
    ],
)
def test_a_refusal_names_its_cause(fields, words):
    [line] = read(f'{{"id": "a", {fields}}}')
    assert line.entry is None
    assert words in " ".join(line.notes)


def test_what_was_tidied_is_said():
    [line] = read('id,externalId,name,class,level\na,NULL,"Two\nlines",mage,1')
    assert (line.entry.name, line.entry.external_id, len(line.notes)) == ("Two lines", None, 2)
    assert read("id,externalId,class,level\na,nan,mage,1")[0].entry.external_id == "nan"


def test_json_with_a_comment_is_refused_as_json():
    with pytest.raises(Unreadable, match="not valid JSON: line 1"):
        read("// exported on Monday\n" + JSON)


def test_a_long_number_is_kept_whole_as_an_id():
    [line] = read('{"id": 76561198000000000001, "class": "mage", "level": 1}')
    assert line.entry.id == "76561198000000000001"


def test_a_broken_line_spoils_only_itself_but_a_broken_document_all():
    lines = read(LINES.replace('"h2",', '"h2"'))
    assert [line.row for line in lines if line.entry is None] == [2]
    assert len(lines) == 4
    for document in (JSON, '{"heroes": ' + JSON + "}"):
        with pytest.raises(Unreadable, match="not valid JSON: line 3"):
            read(document.replace('"h2",', '"h2"'))


def survives(data):
    with suppress(Unreadable):
        lines = read(data)
        reports = Judge(builtin()).reports(None, [line.entry for line in lines if line.entry])
        for said in (*lines, *reports):
            assert all(note.encode() for note in said.notes)
        assert all(line.entry or line.notes for line in lines)


@QUICK
@given(st.sampled_from([JSON, CSV, LINES]), st.integers(0, 900), st.integers(0, 30), st.binary())
def test_any_bytes_in_a_file_are_read_or_refused(text, start, length, noise):
    data = text.encode()
    survives(data[:start] + noise + data[start + length :])


KEYS = st.sampled_from([*(column.name for column in COLUMNS), "heroes", "\ud800"])
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just("\udc00")
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=8
)


@QUICK
@given(VALUES, st.dictionaries(KEYS, VALUES, max_size=2))
def test_any_json_is_read_or_refused(value, changes):
    survives(json.dumps(value))
    survives(json.dumps([SAVED[0] | changes]))


@QUICK
@given(
    st.builds(
        SavedHero,
        st.just("a"),
        st.sampled_from(sorted(builtin().classes)),
        st.integers(1, builtin().progression.level_cap),
        st.builds(SpUpgrades, hp=st.integers(0, 70), attack_speed=st.integers(0, 70)),
        st.sampled_from([None, "ninja", *builtin().advancements]),
        st.integers(-1, 3),
    )
)
def test_whatever_was_saved_the_hero_is_lawful_and_is_the_fold_of_its_events(saved):
    arrival = arrive(ImportHero("p", saved), builtin())
    events = CODEC.decode(CODEC.encode([*arrival.career, *arrival.repairs]))
    hero = fold(None, Commit("hero-a", 1, 0, None, events)).character
    assert (hero, hero.level) == (arrival.character, saved.level)
    assert repairs(hero, builtin()) == []
