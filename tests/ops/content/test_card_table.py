import csv
from pathlib import Path

import pytest

from ops.content import BadContent, builtin, load
from ops.content.export import export
from ops.game.card_reference import card_reference
from rules.catalog import catalog
from tests.support.runs import Run
from tests.support.short_content import set_keys

LINKS = "시너지_또는_조건"


@pytest.fixture
def folder(tmp_path):
    list(export(tmp_path))
    return tmp_path


def edit(folder, card, encoding="utf-8-sig", **cells):
    with (folder / "cards.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with (folder / "cards.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | cells if row["ID"] == card else row for row in rows)


def problems(folder):
    with pytest.raises(BadContent) as caught:
        load(folder)
    return "\n".join(map(str, caught.value.findings))


def test_the_table_opens_in_excel_with_seven_korean_columns_first(folder):
    lines = (folder / "cards.csv").read_bytes().decode().splitlines()
    assert lines[0].startswith(f"\ufeffID,분류,이름,영문명,카테고리,동작방식,{LINKS},")
    assert len(lines) == 61


def test_words_may_be_english_and_the_file_may_be_cp949(folder):
    edit(
        folder,
        "A02",
        "cp949",
        분류="Active",
        카테고리="projectile",
        **{LINKS: "FIRE | 원거리|area"},
    )
    assert load(folder) == builtin()


@pytest.mark.parametrize(
    ("card", "cells", "problem"),
    [
        ("A02", {"ID": "A01"}, "row 3, column ID: 'A01' is also in row 2"),
        ("P19", {"ID": "basic"}, "row 40, column ID: the id 'basic' is reserved"),
        ("AW01", {LINKS: "A99|P08"}, f"row 42, column {LINKS}: there is no card 'A99'"),
        ("AW01", {LINKS: "A01|P99"}, "there is no card 'P99'"),
        ("AW01", {LINKS: "P08|A01"}, "P08 is not active"),
        ("AW01", {LINKS: "A01|AW02"}, "AW02 is not passive"),
        ("AW01", {LINKS: "A01"}, "needs an active and then at least one passive"),
        ("A01", {"weight": "0"}, "no run can reach this awakening: A01 has a weight of 0"),
        ("A01", {LINKS: "물리|불"}, "'불' is no tag"),
        ("A01", {LINKS: "물리|physical"}, "names the same thing twice"),
        ("A01", {"분류": "무기"}, "row 2, column 분류: '무기' is unknown"),
        ("A01", {"카테고리": "스케일업"}, "is no category of active cards"),
        ("A01", {"damage": "1|2|3"}, "column damage: needs one value, or 5 with | between"),
        ("AW01", {"damage": "1|2|3|4|5"}, "column damage: needs one value, and has 5"),
        ("A01", {"damage": "10|10|12|14|16"}, "row 2: level 2 is the same as level 1"),
        ("A10", {"copies": "3|2|2|2|2"}, "column copies: cannot fall from one level to the next"),
        ("A01", {"count": "0"}, "column count: must be a whole number >= 1"),
        ("A01", {"trigger": ""}, "column trigger: needs a value, or the card never fires"),
        ("A01", {"form": ""}, "the card fires and does nothing"),
        ("P12", {"hearts": "", "range": "50|60|70|80|90"}, "the card does nothing"),
        ("A05", {"radius": ""}, "a sweep needs a radius"),
        ("A06", {"duration_ms": ""}, "needs a duration"),
        ("A16", {"anchor": "here"}, "only a sweep or a shot can have an anchor"),
        ("A11", {"lures": "yes"}, "can lure"),
        ("P01", {"stat": ""}, "a stat and its amount go together"),
        ("P08", {"amount": "100|200|300|400|500"}, "column amount: counts projectiles"),
        ("A10", {"count": "5", "every_ms": "100"}, "row 11: at level 1, one cast launches 210"),
        ("P02", {LINKS: "범위"}, "a mastery needs the tag of an element"),
    ],
)
def test_a_mistake_is_named_with_its_place(folder, card, cells, problem):
    edit(folder, card, **cells)
    assert problem in problems(folder)


def test_an_awakening_is_out_of_reach_only_when_all_its_passives_are(folder):
    edit(folder, "P12", weight="0")
    assert load(folder).cards["P12"].weight == 0
    edit(folder, "P13", weight="0")
    assert f"row 58, column {LINKS}: no run can reach this awakening" in problems(folder)


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("imp,50,90000,50\nreaper,99000,99000,50", "nothing drops a chest"),
        ("chief,50,50,50\nreaper,99000,99000,50", "its 600 XP buys only 4 levels"),
        ("chief,50,90000,50", "one spirit of rank last must enter"),
        ("ghoul,50,50,50", "row 2, column spirit: there is no spirit 'ghoul'"),
        ("imp,100,50,50", "row 2, column last_ms: must be at least first_ms"),
    ],
)
def test_hordes_must_make_a_run_that_can_awaken_and_end(folder, rows, problem):
    edit(folder, "P20", weight="0")
    (folder / "hordes.csv").write_text(f"spirit,first_ms,last_ms,every_ms\n{rows}\n")
    assert problem in problems(folder)


def test_a_platform_off_the_stage_is_named(folder):
    file = folder / "survivor.toml"
    file.write_text(file.read_text("utf-8").replace("right = 720", "right = 7200"), "utf-8")
    assert "key stage.platforms[2]: must run from left to right" in problems(folder)


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"jump_speed": 62}, "is too low to leave the ground"),
        ({"gravity": 1000}, "rises 301 px, and the stage ends 220 px above a hero at y = 240"),
    ],
)
def test_a_jump_that_would_leave_the_stage_is_named(folder, keys, problem):
    set_keys(folder / "survivor.toml", **keys)
    assert f"key physics.jump_speed: {problem}" in problems(folder)


def test_the_weakest_jump_that_is_allowed_comes_down_on_the_ground(folder):
    set_keys(folder / "survivor.toml", jump_speed=63)
    run = Run(load(folder))
    run.press(jump=True)
    run.wait(500)
    assert run.place("hero") == Run.HOME


def test_the_card_reference_in_the_docs_is_current(sagwan):
    page = Path(__file__).parents[3] / "docs" / "cards.md"
    assert sagwan("content", "cards").out == page.read_text("utf-8"), (
        "run: sagwan content cards > docs/cards.md"
    )


def test_a_designers_words_stay_words_in_the_reference(folder):
    edit(folder, "A01", 영문명="<b>Bolt</b> |\nNew")
    assert r"| A01 | \<b\>Bolt\</b\> \| New<br>마법 화살 |" in card_reference(load(folder))


def test_the_catalog_names_each_card_with_its_tags_and_awakenings():
    shown = catalog(builtin())
    assert (shown.cards["AW02"].name.ko, shown.cards["AW02"].tags[0]) == ("거대 파이어볼", "fire")
    assert shown.cards["A04"].awakens_into == ("AW03",)
    assert shown.cards["P13"].awakens_into == ("AW17", "AW20")
    terms = {
        term for card in shown.cards.values() for term in (card.kind, card.category, *card.tags)
    }
    assert terms == shown.card_terms.keys()
