"""A boss is content, and the check holds it to the principles."""

import re
from hashlib import sha256
from pathlib import Path

import pytest
from msgspec.json import encode

from events.boss import Telegraphed
from events.match import XpAwarded
from ops.content import load
from rules.catalog import catalog
from tests.support.lair import BossFight
from tests.support.matches import party

GRODD = (Path(__file__).parent / "grodd.toml").read_text(encoding="utf-8")


@pytest.fixture
def file(sagwan, tmp_path):
    sagwan("content", "export", tmp_path)
    file = tmp_path / "boss.toml"
    file.write_text(file.read_text(encoding="utf-8") + GRODD, encoding="utf-8")
    return file


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_a_designer_adds_a_second_boss_without_code(file):
    edit(file, 'opponent = "norciel"', 'opponent = "grodd"')
    content = load(file.parent)
    fight = BossFight(party("warrior"), content=content)

    assert fight.play() == "victory"
    assert {told.pattern for told in fight.events(Telegraphed)} == {"gore", "trample", "quake"}
    assert [award.amount for award in fight.events(XpAwarded)] == [70, 130]
    assert [verdict.breaches for verdict in fight.audit() if not verdict.fair] == []
    assert catalog(content).boss.name.ko == "그로드"


@pytest.mark.parametrize(
    ("old", "new", "principle", "key"),
    [
        ("variance_ms = 50", "variance_ms = 550", 1, "sweep.forms[1].windup_ms"),
        ("damage = 20\n", "damage = 99\n", 1, "grodd.patterns.gore"),
        ('sound = "hooves"', 'sound = "snort"', 1, "trample.sound"),
        ("expected_pct = 80", "expected_pct = 100", 2, "choice.expected_pct"),
        ("{ mid = 100, far = 100 }", "{ mid = 100 }", 2, "grodd.patterns"),
        ("per_parry = 300", "per_parry = 0", 4, "norciel.stagger"),
        ("2\nwindup_ms = 1200", "1\nwindup_ms = 1200", 5, "grodd.phases[2]"),
        ("radius = 110 }", "radius = 121 }", 6, "smash.forms[1].blows[1].hit"),
        ("track_pct = 70", "track_pct = 90", 6, "smash.track_pct"),
        ("rest_ms = 1000", "rest_ms = 150", 7, "phases[3].rest_ms"),
        ("max_combo = 3", "max_combo = 4", 7, "max_combo"),
        ("after_ms = 550", "after_ms = 50", 7, "blows[2].after_ms"),
        ("from_phase = 3", "from_phase = 2", 8, "norciel.phases[3]"),
        ('music = "stampede"', 'music = "meadow"', 8, "look.music"),
        ("transition_ms = 3500", "transition_ms = 5050", 10, "transition_ms"),
        ("max_fetch_ms = 4000", "max_fetch_ms = 10000", 10, "max_fetch_ms"),
        ("max_hit_pct = 35", "max_hit_pct = 70", 11, "max_hit_pct"),
        ('sound = "snort"', 'sound = "snort"\nuses_ball = true', 12, "grodd.patterns"),
    ],
)
def test_the_check_names_the_principle_and_the_place(sagwan, file, old, new, principle, key):
    edit(file, old, new)
    run = sagwan("content", "check", file.parent, "--json")
    assert run.status == 1
    assert any(
        line["key"].endswith(key) and f"breaks principle {principle} " in line["message"]
        for line in run.lines
    ), run.out


def test_an_opponent_who_is_not_in_the_roster_is_named(sagwan, file):
    edit(file, 'opponent = "norciel"', 'opponent = "norcial"')
    assert "key opponent: there is no boss 'norcial'" in sagwan("content", "check", file.parent).err


def test_a_figure_for_a_class_that_does_not_exist_is_named(sagwan, file):
    edit(file, "archmage = ", "archmag = ")
    error = sagwan("content", "check", file.parent).err
    assert "key roster.norciel.class_pct.archmag: there is no class 'archmag'" in error


def test_a_sheet_without_class_figures_is_hashed_as_it_was_released(file):
    text = re.sub(r"\[roster.norciel.class_pct]\n(.+\n)+", "", file.read_text(encoding="utf-8"))
    file.write_text(text.removesuffix(GRODD), encoding="utf-8")
    assert sha256(encode(load(file.parent).boss)).hexdigest()[:12] == "b97bab3ef0b5"
