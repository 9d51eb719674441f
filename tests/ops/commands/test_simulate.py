from pathlib import Path

import pytest

ARENA = ("simulate", "--mode", "arena")


def events(run, type):
    return [line["event"] for line in run.lines if line["event"]["type"] == type]


def test_the_same_arguments_give_the_same_records_and_leave_no_store(sagwan, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = (*ARENA, "--class", "sniper", "--players", 2, "--max-seconds", 15, "--json")
    first = sagwan(*arguments)

    assert (first.status, first.err) == (0, "")
    assert sagwan(*arguments).out == first.out != sagwan(*arguments, "--seed", 2).out
    assert [event["advancedClass"] for event in events(first, "Advanced")] == ["sniper"] * 2
    assert max(line["t"] or 0 for line in first.lines) == 15_000
    assert list(tmp_path.iterdir()) == []


def test_an_idle_hero_loses(sagwan):
    run = sagwan(*ARENA, "--class", "mage", "--bot", "idle", "--json")
    assert events(run, "MatchEnded") == [{"type": "MatchEnded", "outcome": "defeat"}]


def test_a_party_wins_is_paid_and_stores_under_300_kb_a_minute(sagwan, db):
    sagwan(*ARENA, "--class", "mage", "--max-seconds", 0, "--db", db)
    empty_bytes = Path(db).stat().st_size
    run = sagwan(*ARENA, "--class", "berserker,healer,ranger,archmage", "--db", db, "--json")

    assert events(run, "MatchEnded")[0]["outcome"] == "victory"
    paid = [gain["amount"] for gain in events(run, "XpGained") if gain["source"] == "match"]
    assert sum(paid) == sum(award["amount"] for award in events(run, "XpAwarded")) > 0
    minutes = max(line["t"] or 0 for line in run.lines) / 60_000
    wal = Path(f"{db}-wal")
    assert not wal.exists() or wal.stat().st_size == 0
    assert (Path(db).stat().st_size - empty_bytes) / minutes < 300_000


def test_the_same_match_can_be_played_into_a_store_twice(sagwan, either_db):
    arguments = (*ARENA, "--class", "mage", "--max-seconds", 1, "--db", either_db, "--json")
    first, second = (events(sagwan(*arguments), "HeroCreated")[0]["hero"] for _ in "12")
    assert first != second
    assert sagwan("show", second, "--db", either_db).status == 0


def test_runs_end_in_a_balance_table(sagwan):
    run = sagwan(*ARENA, "--class", "knight,healer", "--runs", 2, "--max-seconds", 10)
    rows = [line.split() for line in run.out.splitlines()]
    assert ["Class", "Runs", "Won", "Length", "Dealt", "Taken", "Healed"] in [r[:7] for r in rows]
    assert ["healer", "2", "0%", "0:10"] in [row[:4] for row in rows]


@pytest.mark.parametrize(
    "wrong",
    [
        ("--class", "bard"),
        ("--class", "mage", "--players", 5),
        ("--class", "all", "--players", 10**19),
        ("--class", "healer", "--level", 14),
        ("--class", "mage", "--level", 101),
    ],
)
def test_what_cannot_be_played_is_bad_usage(sagwan, wrong):
    run = sagwan(*ARENA, *wrong)
    assert (run.status, run.out) == (2, "")
    assert wrong[-2] in run.err
