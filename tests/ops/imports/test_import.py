import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rules.combat.names import is_reserved
from tests.support.stores import findings, rows, whole_log
from tests.support.wire import ADMIN_TOKEN

HERE = Path(__file__).parent
HEROES, DAMAGED = HERE / "heroes.json", HERE / "heroes-damaged.json"


@pytest.fixture
def bring_in(sagwan, db, tmp_path):
    def run(file, *options, db=db):
        if isinstance(file, str):
            (tmp_path / "roster").write_text(file, encoding="utf-8")
            file = tmp_path / "roster"
        return sagwan("import", file, *options, "--json", "--db", db)

    return run


def statuses(run):
    return [line["status"] for line in run.lines]


def test_saved_heroes_come_in_once(either_db, bring_in, sagwan):
    first = bring_in(HEROES, db=either_db)
    assert (first.status, statuses(first)) == (0, ["imported"] * 4)
    hero = first.lines[0]["hero"]
    assert (hero["stats"]["hp"], hero["stats"]["attack"], hero["sp"]) == (628, 96, 44)
    assert sagwan("show", "붉은도끼", "--json", "--db", either_db).lines == [hero]

    def stored():
        return whole_log(either_db), rows(either_db, "SELECT * FROM players ORDER BY 1")

    before, again = stored(), bring_in(HERE / "heroes.csv", db=either_db)
    assert (again.status, statuses(again), stored()) == (0, ["skipped"] * 4, before)
    assert [line["hero"] for line in again.lines] == [line["hero"] for line in first.lines]


def test_each_repair_is_an_event_and_the_rest_go_in_beside_a_refusal(bring_in, sagwan, db):
    run = bring_in(DAMAGED)
    assert (run.status, statuses(run)) == (1, ["repaired"] * 5 + ["refused"])
    assert run.lines[5] == {
        "row": 6,
        "status": "refused",
        "hero": None,
        "notes": ["level is missing"],
    }
    heroes = [line["hero"] for line in run.lines[:5]]
    results = [("guardian", 1), (None, 1), (None, 1), ("paladin", 2), (None, 1)]
    assert [(hero["advancedClass"], hero["tier"]) for hero in heroes] == results
    assert rows(db, "SELECT advanced_class, tier FROM heroes ORDER BY hero_id") == results
    assert (heroes[4]["sp"], heroes[4]["spUpgrades"]["hp"]) == (4, 0)
    stories = [sagwan("history", hero["id"], "--json", "--db", db).lines for hero in heroes]
    repairs = [story[-1]["event"]["type"] for story in stories]
    assert repairs == ["TierReset", "AdvancementUndone", "TierReset", "Enhanced", "SpReset"]
    assert [record["event"]["type"] for record in stories[4]].count("SpSpent") == 1
    assert stories[4][1]["event"] == {
        "type": "XpGained",
        "amount": 500,
        "xp": 500,
        "source": "import",
    }
    assert findings(db) == []


@pytest.mark.parametrize("id", ["{3F25-04E0}", "a%2Fb?c#d"])
def test_staff_can_reach_a_hero_whatever_its_id(id, bring_in, sagwan, db):
    bring_in(f"id,class,level\n{id},mage,1")
    grant = ("correct", id, "grant-xp", "--xp", 5, "--reason", "lost", "--yes")
    assert sagwan(*grant, "--json", "--db", db).lines[0]["hero"]["xp"] == 5


def test_a_dry_run_says_the_same_and_writes_nothing(bring_in, tmp_path, db):
    dry = bring_in(DAMAGED, "--dry-run")
    assert list(tmp_path.iterdir()) == []
    assert (dry.status, dry.lines) == (1, bring_in(DAMAGED).lines)
    before = Path(db).read_bytes()
    assert statuses(bring_in(DAMAGED, "--dry-run"))[:5] == ["skipped"] * 5
    assert statuses(bring_in(HEROES, "--dry-run")) == ["imported"] * 4
    assert Path(db).read_bytes() == before


def test_a_missing_column_names_the_file_and_makes_no_store(bring_in, db):
    run = bring_in("id,class\nh1,mage")
    assert (run.status, run.out, Path(db).exists()) == (1, "", False)
    assert "roster: row 1: the header has no column level" in run.err


def test_a_terminal_without_hangul_still_gets_every_row(db):
    command = [sys.executable, "-m", "ops", "import", HEROES, "--dry-run", "--db", db]
    run = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True
    )
    assert (run.returncode, run.stdout.count(b"row ")) == (0, 4)


def test_an_id_that_comes_twice_is_never_merged(bring_in):
    run = bring_in("id,class,level\na,mage,3\na,mage,3\na,mage,9\nb,mage,0", "--dry-run")
    assert statuses(run) == ["imported", "skipped", "refused", "refused"]
    assert run.lines[2]["notes"] == ["row 2 has the same id, with other values"]


def test_a_file_of_many_batches_is_reported_in_order(bring_in, db):
    lines = (f"{n},{'owner' * 50}{n % 7},{'가' * 64},mage,2" for n in range(250))
    run = bring_in("id,externalId,name,class,level\n" + "\n".join(lines))
    assert [line["hero"]["id"] for line in run.lines] == [str(n) for n in range(250)]
    assert rows(db, "SELECT count(*), count(DISTINCT player_id) FROM heroes") == [(250, 7)]


async def test_an_owner_who_is_online_gets_the_hero_and_plays_it_whatever_its_id(site, bring_in):
    _, login = await site.call("/v1/auth/custom", {"externalId": "me"}, ADMIN_TOKEN)
    owner = await site.open(login)
    await owner.send("hello", token=owner.token)
    await owner.message("caught_up")
    ids = ["e1", "붉은 도끼-2", "boss", "#1"]
    saved = [
        {"id": id, "externalId": "me", "name": "Mina", "class": "전사", "level": 9} for id in ids
    ]
    run = await asyncio.to_thread(bring_in, json.dumps(saved))
    assert statuses(run) == ["imported", "imported", "refused", "refused"]

    for line in run.lines[:2]:
        assert (await owner.message("hero_info", heroId=line["hero"]["id"]))["hero"] == line["hero"]
    await site.grant(ids[1], 5)
    await owner.message("events", stream=f"hero-{ids[1]}", version=2)
    room = await owner.ok("create_room", heroId="e1", mode="arena")
    await owner.ok("start_match", roomId=room["id"])
    assert is_reserved((await owner.event("Spawned", team="enemies"))["body"])
