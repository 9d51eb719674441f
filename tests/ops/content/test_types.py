"""The loader is led by types alone, so these tests bring types of their own."""

from typing import Annotated, Literal

import msgspec
import pytest
from msgspec import Meta

from events.base import Value
from ops.content import BadContent
from ops.content.loader import read_fields
from rules.text import Text


class Card(Value, frozen=True):
    id: str
    kind: Annotated[Literal["active", "passive"], Meta(extra={"header": "분류"})]
    name: Annotated[Text, Meta(extra={"header": {"ko": "이름", "en": "영문명"}})]
    cooldown_ms: Annotated[int, Meta(gt=0)] = 1500
    levels: tuple[int, ...] = ()
    scale: float | None = None
    hint: Text | None = None


class Damage(Value, frozen=True, tag_field="type", tag="damage"):
    attack_percent: int


class OverTime(Value, frozen=True, tag_field="type", tag="over_time"):
    every: tuple["Damage | OverTime", ...]


class Skill(Value, frozen=True):
    id: str
    effects: Annotated[tuple[Damage | OverTime, ...], Meta(min_length=1)]
    on_self: bool = False


CARDS = dict[str, Card]
SKILLS = dict[str, Skill]
HEADER = "ID,분류,이름,영문명"


@pytest.fixture
def read(tmp_path):
    def read(file, annotation, text):
        (tmp_path / file).write_text(text, encoding="utf-8")
        name = file.partition(".")[0]
        try:
            return read_fields(tmp_path, msgspec.defstruct("All", [(name, annotation)]))[name].value
        except BadContent as error:
            return [str(finding) for finding in error.findings]

    return read


def test_columns_fill_fields_through_aliases_nesting_tuples_and_defaults(read):
    text = f"""{HEADER},Cooldown (ms),levels,scale,hint_en,hint_ko
        A01,Active,화살,Arrow,750 ms,1 | 2|3,1.125,Go,가자
        P01,PASSIVE,힘,Might,,,,,"""
    assert read("cards.csv", CARDS, text) == {
        "A01": Card(
            "A01", "active", Text("Arrow", "화살"), 750, (1, 2, 3), 1.125, Text("Go", "가자")
        ),
        "P01": Card("P01", "passive", Text("Might", "힘")),
    }


def test_a_tuple_of_rows_needs_no_ids(read):
    assert read("hits.csv", tuple[Damage, ...], "attack_percent\n5\n5") == (Damage(5), Damage(5))


@pytest.mark.parametrize(
    ("annotation", "said"),
    [
        (dict[str, Damage], "cannot be a table, since Damage has no field `id` to key its rows"),
        (dict[str, int], "cannot be a table; this part of the content is a TOML file"),
        (tuple[int, ...], "cannot be a table; this part of the content is a TOML file"),
    ],
)
def test_a_type_that_no_table_can_hold_says_so(read, annotation, said):
    assert read("hits.csv", annotation, "id,attack_percent\nslash,5") == [f"hits.csv: {said}"]


def test_every_bad_cell_is_named_by_its_row_and_the_files_own_header(read):
    text = f"""Cards\n{HEADER},cooldown_ms,levels,hint_en
        A01,activ,,Arrow,0,1|x,
        A01,active,??,Arrow,,,Go"""
    assert read("cards.csv", CARDS, text) == [
        "cards.csv, row 3, column 분류: 'activ' is unknown; did you mean active?",
        "cards.csv, row 3, column 이름: needs a value",
        "cards.csv, row 3, column cooldown_ms: must be a whole number >= 1, not 0",
        "cards.csv, row 3, column levels: 'x' is not a number",
        "cards.csv, row 4, column 이름: '??' lost its letters in saving; "
        "retype it and save as UTF-8",
        "cards.csv, row 4, column hint_ko: needs a value",
        "cards.csv, row 4, column ID: 'A01' is also in row 3",
    ]


def test_a_misspelt_optional_column_does_not_fall_back_to_its_default(read):
    [problem] = read("cards.csv", CARDS, f"{HEADER},cooldwn_ms,#mine,비고\nA,active,가,A,9,x,y")
    assert "row 1, column cooldwn_ms: is unknown; did you mean cooldown_ms?" in problem


def test_toml_has_snake_case_keys_tagged_unions_and_ids_from_its_keys(read):
    text = """[burn]
        on_self = true
        effects = [{ type = "Over Time", every = [{ type = "damage", attack_percent = "20" }] }]"""
    assert read("skills.toml", SKILLS, text) == {
        "burn": Skill("burn", (OverTime((Damage(20),)),), on_self=True)
    }


def test_a_tuple_in_toml_stands_under_the_files_name(read):
    assert read("hits.toml", tuple[Damage, ...], "[[hits]]\nattack_percent = 5") == (Damage(5),)


def test_a_number_that_the_store_could_not_keep_is_refused(read):
    assert read("rates.toml", dict[str, float], "a = inf") == [
        "rates.toml, key a: inf is not a number"
    ]


def test_every_bad_key_is_named_by_its_path(read):
    text = """[a]
        onSelf = true
        effects = [{ type = "damage", attack_percent = 1.5 }, { type = "heal" }, {}]
        [b]
        id = "c"
        effects = []"""
    assert read("skills.toml", SKILLS, text) == [
        "skills.toml, key a.onSelf: is unknown; did you mean on_self?",
        "skills.toml, key a.effects[1].attack_percent: must be a whole number, not 1.5",
        "skills.toml, key a.effects[2]: 'heal' is unknown; use one of damage, over_time",
        "skills.toml, key a.effects[3]: needs a type: one of damage, over_time",
        "skills.toml, key b.id: differs from its key, b",
        "skills.toml, key b.effects: must be a list of length >= 1",
    ]
