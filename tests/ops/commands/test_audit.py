import pytest
from msgspec.structs import replace

from ops.game.audit import audit_match
from ops.serving.loops import run_virtually
from persistence.db.database import Access, Database
from persistence.game import fights
from persistence.streams import log
from rules.audit import gather, judge
from tests.support.damage import tamper
from tests.support.game import game_on
from tests.support.lair import NORCIEL, with_boss
from tests.support.waiting import until

SIMULATE = ("simulate", "--class", "ranger", "--json", "--max-seconds")


def matches(run):
    return [
        line["event"]["matchId"] for line in run.lines if line["event"]["type"] == "MatchStarted"
    ]


def test_simulated_fights_repeat_exactly_and_pass_the_audit(sagwan, db):
    arguments = (*SIMULATE, 12, "--mode", "boss", "--players", 2, "--runs", 2)
    run = sagwan(*arguments, "--db", db)
    assert sagwan(*arguments).out == run.out
    _, second = matches(run)
    told = [line["event"] for line in run.lines if line["stream"] == f"boss-{second}"]

    audit = sagwan("audit", second, "--db", db, "--json")
    assert told[0]["type"] == "BossAwoke"
    assert (audit.status, [line["principle"] for line in audit.lines]) == (0, list(range(1, 13)))
    shortest = min(event["windupMs"] for event in told if event["type"] == "Telegraphed")
    assert audit.lines[0]["figures"]["shortestWindupMs"] == shortest
    assert f"shortest windup {shortest} ms" in sagwan("audit", second, "--db", db).out


def test_an_audit_reads_a_fight_once_and_agrees_with_its_two_streams(sagwan, db, monkeypatch):
    match, _ = matches(sagwan(*SIMULATE, 12, "--mode", "boss", "--runs", 2, "--db", db))
    walk_from, walked = log.walk_from, []

    def counted(connection, stream, *rest):
        walked.append(stream)
        return walk_from(connection, stream, *rest)

    with Database(db, Access.READ) as database, database.reading() as connection:
        apart = gather(
            fights.room_commits(connection, match), fights.boss_commits(connection, match)
        )
        monkeypatch.setattr(log, "walk_from", counted)

        assert audit_match(connection, match) == judge(apart)

    assert apart.attacks
    assert walked.count(f"boss-{match}") == 1


def test_an_unfair_fight_exits_1_and_names_the_principle(sagwan, db):
    async def play():
        brutal = tuple(replace(phase, damage_pct=400) for phase in NORCIEL.phases)
        async with game_on(db, with_boss(max_hit_pct=100, phases=brutal)) as game:
            await game.new_room(1, mode="boss", base_class="mage")
            await game.start()

            async def is_over():
                return (await game.room()).status == "ended"

            await until(is_over, 120)

    run_virtually(play())
    run = sagwan("audit", "r-1", "--db", db)
    assert run.status == 1
    assert "a hit took over 35% of max HP" in run.out
    assert "it broke principle 11" in run.err


@pytest.mark.parametrize(
    ("mode", "words"), [("arena", "only a boss fight"), ("boss", "is damaged")]
)
def test_what_cannot_be_audited_is_refused_with_the_reason(sagwan, db, mode, words):
    (match,) = matches(sagwan(*SIMULATE, 2, "--mode", mode, "--db", db))
    with Database(db, Access.WRITE, inline=True) as database:
        run_virtually(
            database.write(tamper, "UPDATE commits SET at = 0 WHERE stream LIKE 'boss-%'")
        )

    run = sagwan("audit", match, "--db", db)
    assert (run.status, run.out) == (1, "")
    assert words in run.err
    assert "no match has the id 'nothing'" in sagwan("audit", "nothing", "--db", db).err
