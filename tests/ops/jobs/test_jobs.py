import asyncio
import csv
import io

import pytest

import guilds
from actors.runtime.world import Timings, wall_clock_ms
from events.times import to_iso
from ops.jobs import running
from persistence.jobs import results
from sagwan import App
from tests.ops import studio
from tests.support.jobs import outcomes, post, reaches, start
from tests.support.staff import HOSTILE, Console, hire, staff_get
from tests.support.stores import rows, spoil, whole_log
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN

QUICK = Timings(sweep_s=0.02, project_s=0.02)
AS_ADMIN = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
GRANTS = "SELECT * FROM staff_audit WHERE action = 'grant_xp'"


async def xp_of(site, *hero_ids):
    return [(await staff_get(site, f"heroes/{id}"))["hero"]["xp"] for id in hero_ids]


async def second_hero(player):
    return (await player.ok("create_hero", name="Second", **{"class": "mage"}))["id"]


async def test_a_job_does_what_its_preview_said_once_and_is_one_case(serve, either_db):
    site = await serve(db=either_db, timings=QUICK)
    mina, jun, ara, poor = [await site.player(xp=xp) for xp in (100, 100, 100, 0)]
    await second_hero(ara)
    ids = [mina.hero_id, jun.id, f"hero-{mina.hero_id}", "=nobody", ara.id, poor.hero_id]
    correction, log = {"kind": "take_back_xp", "xp": 30}, whole_log(either_db)
    preview = await post(site, "jobs/previews", ids=ids, correction=correction)
    counts = {"corrected": 2, "unchanged": 0, "duplicate": 1, "refused": 3, "failed": 0}
    assert (preview["counts"], whole_log(either_db)) == (counts, log)
    assert [one["id"] for one in preview["refused"]] == ids[3:]
    assert [one["stream"] for one in preview["samples"]] == [ids[2], f"hero-{jun.hero_id}"]
    assert {"field": "xp", "label": "XP", "before": 100, "after": 70} in (
        preview["samples"][0]["effect"]["differences"]
    )

    job, again = await asyncio.gather(
        *(start(site, ids, id="1", ticket="T", **correction) for _ in "12")
    )
    assert job["id"] == again["id"]
    assert await outcomes(site, job) == [
        *("corrected", "corrected", "duplicate", "NOT_FOUND", "WRONG_STATE", "WRONG_STATE")
    ]
    assert (await start(site, ids, id="1", ticket="T", **correction))["counts"] == counts
    assert (await start(site, ids[:1], id="1", **correction))["code"] == "COMMAND_ID_REUSED"
    assert await xp_of(site, mina.hero_id, jun.hero_id, ara.hero_id) == [70, 70, 100]
    await mina.event("XpTakenBack", xp=70)

    [case] = (await staff_get(site, "audit", ticket="T"))["entries"]
    assert case["details"] == {"job": job["id"], "listed": 6} | correction
    own = (await staff_get(site, "audit", player=jun.id))["entries"][0]
    assert (own["details"]["bulkJob"], own["reason"]) == (job["id"], "the bad night")
    again = await post(site, "jobs/previews", ids=ids, correction=correction, ticket="T")
    assert "Already done under this ticket" in again["warnings"][0]

    later = await staff_get(site, f"jobs/{job['id']}/results", outcome="refused", after=4)
    assert [one["number"] for one in later["results"]] == [5, 6]
    path, korean = f"/v1/staff/jobs/{job['id']}/results.csv", {"Accept-Language": "ko"}
    reply = await Console(site).get(path, headers=AS_ADMIN | korean)
    table = list(csv.DictReader(io.StringIO(reply.html.removeprefix("\ufeff"))))
    assert [row["id"] for row in table] == [*ids[:3], "'=nobody", *ids[4:]]
    assert table[5]["message"] == "보유 경험치가 0뿐입니다."


async def test_mail_and_bans_go_once_to_a_player_with_two_heroes_and_can_be_erased(site, db):
    mina, jun = await site.player(), await site.player()
    ids = [mina.hero_id, await second_hero(mina), jun.id]
    once_each = ["corrected", "duplicate", "corrected"]
    job = await start(site, ids, "send_mail", text=HOSTILE, gold=5)
    assert await outcomes(site, job) == once_each
    assert [one["text"] for one in (await mina.ask("get_village"))["village"]["mail"]] == [HOSTILE]
    assert (await reaches(site, job))["correction"] == {
        "kind": "send_mail",
        "text": None,
        "gold": 5,
    }
    assert await outcomes(site, await start(site, ids, "ban", hours=1)) == once_each
    await asyncio.gather(mina.closed(), jun.closed())

    await post(site, f"players/{mina.id}/erase")
    texts = "SELECT stream FROM personal WHERE text IN (:mail, 'the bad night')"
    assert {stream for (stream,) in rows(db, texts, mail=HOSTILE)} == {
        *(f"village-{jun.id}", f"account-{jun.id}")
    }
    assert rows(db, "SELECT * FROM job_lists") == []


async def test_a_query_chooses_once_and_needs_the_analysts_role(serve):
    site = await serve(timings=QUICK)
    before = to_iso(wall_clock_ms())
    paid, spared = await site.player(), await site.player()
    then = to_iso(wall_clock_ms())
    await site.grant(paid.hero_id, 9000)
    asked = {
        "query": "SELECT * FROM heroes WHERE xp > 0",
        "correction": {"kind": "rewind", "to": then},
    }
    asked |= {"id": "1", "reason": "overpaid"}
    support = (await hire(site, "support"))["token"]
    assert (await post(site, "jobs", support, **asked))["code"] == "FORBIDDEN"
    job = await post(site, "jobs", **asked)
    await site.grant(spared.hero_id, 5)
    assert (await post(site, "jobs", **asked))["id"] == job["id"]
    assert await outcomes(site, job) == ["corrected"]
    assert await xp_of(site, paid.hero_id, spared.hero_id) == [0, 5]
    for to, outcome in ((then, "unchanged"), (before, "NOT_FOUND")):
        assert await outcomes(site, await start(site, [paid.id], "rewind", to=to)) == [outcome]

    for bad, said in (
        ({"query": "SELECT xp, level FROM heroes"}, "one of the columns hero_id, player_id, id"),
        ({"query": "SELECT hero_id FROM heroes WHERE xp < 0"}, "found nobody"),
        ({"query": "DELETE FROM heroes"}, "may only read"),
        ({"ids": ["a"]}, "either `ids` or `query`"),
        ({"correction": {"kind": "rewind", "to": "2999-01-01T00:00:00Z"}}, "still to come"),
        ({"correction": {"kind": "send_mail", "text": "Hi", "glod": 5}}, "takes no `glod`"),
        ({"correction": {"kind": "grant_xp"}}, "`xp`"),
        ({"correction": {"kind": "fly"}}, "rewind_village"),
    ):
        assert said in (await post(site, "jobs", **asked | bad | {"id": "2"}))["message"]


async def test_a_long_list_fits_a_request(site):
    job = await start(site, [f"{number:064}" for number in range(1100)], "note")
    assert (await reaches(site, job))["counts"]["refused"] == 1100
    assert (await staff_get(site, f"jobs/{job['id']}/results", after=500))["next"] == 1000


async def test_a_stop_accounts_for_what_a_crash_left_without_a_result(serve, monkeypatch, db):
    site = await serve(timings=QUICK)
    ids = [(await site.player()).hero_id for _ in range(3)]
    monkeypatch.setattr(running, "BATCH", 2)
    with monkeypatch.context() as broken:
        broken.setattr(results, "record", lambda *_: 1 / 0)
        job = await start(site, ids, "grant_xp", xp=7)
        await until(lambda: len(rows(db, GRANTS)) == 2)
        assert (await post(site, f"jobs/{job['id']}/stop"))["state"] == "stopping"
    assert (await reaches(site, job, "stopped"))["counts"]["corrected"] == 2
    assert await xp_of(site, *ids) == [7, 7, 0]
    assert (await start(site, ids, "grant_xp", xp=7))["code"] == "JOB_UNFINISHED"
    await post(site, f"jobs/{job['id']}/resume")
    assert await outcomes(site, job) == ["corrected"] * 3
    assert await xp_of(site, *ids) == [7, 7, 7]


async def test_a_job_goes_on_in_a_store_that_was_restored(serve, sagwan, monkeypatch, db, tmp_path):
    site = await serve(timings=QUICK)
    ids = [(await site.player()).hero_id for _ in range(3)]
    backup, restored = tmp_path / "night.backup", str(tmp_path / "restored.db")
    monkeypatch.setattr(running, "BATCH", 2)
    with monkeypatch.context() as broken:
        broken.setattr(results, "record", lambda *_: 1 / 0)
        job = await start(site, ids, "grant_xp", xp=7)
        await until(lambda: len(rows(db, GRANTS)) == 2)
        assert (await asyncio.to_thread(sagwan, "backup", backup, "--db", db)).status == 0
    assert (await asyncio.to_thread(sagwan, "restore", backup, "--db", restored)).status == 0
    site = await serve(db=restored, timings=QUICK)
    assert await outcomes(site, job) == ["corrected"] * 3
    assert await xp_of(site, *ids) == [7, 7, 7]


async def test_a_stream_that_fails_holds_nobody_up_and_can_be_tried_again(serve, monkeypatch, db):
    site = await serve(app=studio.app, timings=QUICK)
    ids = [(await site.log_in())["playerId"] for _ in range(3)]
    assert await outcomes(site, await start(site, ids[:1], "top_up", gold=1)) == ["corrected"]
    await site.stop()
    spoil(db, f"purse-{ids[0]}", 1)
    site, rule = await serve(app=studio.app, timings=QUICK), studio.purse.rules[studio.TopUp]

    def buggy(state, asked, context):
        return 1 / 0 if context.id == ids[1] else rule.decide(state, asked, context)

    with monkeypatch.context() as broken:
        broken.setattr(running, "TRIES", 2)
        broken.setitem(studio.purse.rules, studio.TopUp, rule._replace(decide=buggy))
        job = await start(site, ids, "top_up", gold=5)
        assert await outcomes(site, job) == ["QUARANTINED", "UNAVAILABLE", "corrected"]
    await post(site, f"jobs/{job['id']}/resume")
    assert await outcomes(site, job) == ["QUARANTINED", "corrected", "corrected"]
    assert [await staff_get(site, "gold", player=id) for id in ids[1:]] == [5, 5]


@pytest.mark.parametrize("kind", ["rewind", "rewind_purse"])
async def test_a_studios_feature_is_rewound_to_before_its_first_event(serve, kind):
    site = await serve(app=studio.app)
    player, then = (await site.log_in())["playerId"], to_iso(wall_clock_ms())
    await until(lambda: to_iso(wall_clock_ms()) > then)
    await reaches(site, await start(site, [player], "top_up", gold=5))
    assert await outcomes(site, await start(site, [player], kind, to=then)) == ["corrected"]
    assert await staff_get(site, "gold", player=player) == 0


async def test_each_listed_player_is_removed_from_their_own_guild(serve):
    site = await serve(app=App(guilds.guild, guilds.membership))
    mina, jun, ara, loner = [await site.connect() for _ in range(4)]
    guild = (await mina.ask("create_guild", name="Tigers"))["guild"]["id"]
    for member in (jun, ara):
        await member.ok("join_guild", guildId=guild)
    job = await start(site, [jun.id, ara.id, loner.id], "remove_member")
    assert await outcomes(site, job) == ["corrected", "corrected", "NOT_FOUND"]
    assert (await staff_get(site, f"streams/guild-{guild}"))["state"]["members"] == [mina.id]
    job = await start(site, [guild], "remove_member", playerId=mina.id)
    assert await outcomes(site, job) == ["corrected"]
