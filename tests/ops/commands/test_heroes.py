import asyncio

import pytest

from events.times import to_iso
from ops.serving.loops import run_virtually
from persistence.db.database import Access, Database
from persistence.streams.rows import Cause
from rules.hero.commands import Advance, CreateHero, GrantXp
from rules.room.commands import Leave
from tests.support.damage import tamper
from tests.support.game import game_on

NAMES = {"a": "[bold]미나", "b": "Twin", "c": "Twin"}


@pytest.fixture
def store(db):
    """Hero a advances at 1 s. Heroes h1 and h2 fight from 2 s on, and h2 leaves at 12 s."""

    async def play():
        clock = asyncio.get_running_loop().time
        async with game_on(db, now_ms=lambda: round(clock() * 1000)) as game:
            for id, name in NAMES.items():
                named = Cause("player:p", id, personal={"name": name})
                await game.directory.send(f"hero-{id}", CreateHero(id, "p", "warrior"), named)
            await asyncio.sleep(1)
            await game.do("hero-a", GrantXp(5250))
            await game.do("hero-a", Advance("p", "berserker"))
            await asyncio.sleep(1)
            await game.new_room(2)
            await game.start()
            await asyncio.sleep(10)
            await game.do("room-r", Leave("p2"))
            await asyncio.sleep(10)

    run_virtually(play())
    return ("--db", db)


def test_show_gives_the_hero_now_or_then_by_id_or_name(sagwan, store):
    def shown(*arguments):
        (hero,) = sagwan("show", *arguments, *store, "--json").lines
        return hero["name"], hero["version"]

    assert shown("a") == shown("[BOLD]미나") == shown("a", "--at", to_iso(1000)) == (NAMES["a"], 3)
    assert shown("a", "--at", to_iso(999)) == shown("a", "--version", 1) == (NAMES["a"], 1)


def test_show_is_readable_and_a_name_stays_text(sagwan, store):
    sheet = sagwan("show", "a", *store).out
    assert NAMES["a"] in sheet
    assert "Level 15 warrior → berserker, tier 1" in sheet


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["show", "Twin"], 1, "b\n  c"),
        (["history", "nobody"], 1, "no hero"),
        (["show", "a", "--version", 4], 1, "newest version is 3"),
        (["show", "h1", "--at", to_iso(0)], 1, "did not exist yet"),
        (["show", "a", "--at", "last night"], 2, "ISO 8601"),
        (["history", "a", "--type", "Danced"], 2, "Danced"),
        (["show", "미나".encode("cp949").decode(errors="surrogateescape")], 2, "not UTF-8"),
    ],
)
def test_a_refusal_says_why(sagwan, store, arguments, status, said):
    run = sagwan(*arguments, *store, "--json")
    assert (run.status, run.out) == (status, "")
    assert said in run.err


def test_reading_creates_no_store(sagwan, tmp_path, monkeypatch):
    monkeypatch.setenv("SAGWAN_DB", str(tmp_path / "absent.db"))
    assert "no store at" in sagwan("show", "a").err
    assert list(tmp_path.iterdir()) == []


def test_damage_is_never_shown_as_truth(sagwan, store, db):
    with Database(db, Access.WRITE) as database, database.writing() as connection:
        tamper(connection, "UPDATE commits SET events = replace(events, '5250', '9250')")
    for command in ("show", "history"):
        run = sagwan(command, "a", *store, "--json")
        assert (run.status, run.out) == (1, "")
        assert "hero-a is damaged at version 2" in run.err


def test_history_has_the_heros_own_part_of_a_match_and_ends_when_it_left(sagwan, store):
    records = sagwan("history", "h2", *store, "--json").lines
    events = [record["event"] for record in records]
    types = [event["type"] for event in events]

    assert types[:4] == ["HeroCreated", "PlayerJoined", "Seated", "MatchStarted"]
    assert [record["at"] for record in records] == sorted(record["at"] for record in records)
    assert (records[0]["t"], records[3]["t"], records[-1]["at"]) == (None, 0, to_iso(12_000))
    blows = [event for event in events if event["type"] == "Damaged"]
    assert blows
    assert all("h2" in (blow["source"], blow["target"]) for blow in blows)


def test_history_is_filtered_by_time_and_type(sagwan, store):
    def types(*options):
        return [
            line["event"]["type"]
            for line in sagwan("history", "a", *store, "--json", *options).lines
        ]

    assert types("--until", to_iso(999)) == ["HeroCreated"]
    assert types("--since", to_iso(1000), "--type", "advanced", "--type", "HeroCreated") == [
        "Advanced"
    ]


def test_history_for_a_person_sums_up_combat(sagwan, store):
    story = sagwan("history", "h1", *store).out
    assert "dealt" in story
    assert len(story.splitlines()) < 25
