"""What a studio's kind of actor gets from the engine, on a real server."""

import asyncio
import json

import pytest
from structlog.testing import capture_logs

from actors.runtime.messages import Order
from actors.runtime.world import Timings
from persistence.nodes.status import status
from persistence.projector.running import caught_up
from rules.features.streams import Rewind
from sagwan import App, Command, Correction, Event, Feature, Personal, Restored, Value
from sagwan.testing import Game, Refused
from tests.actors.test_host import fail_next_write
from tests.sagwan import shop
from tests.support import stores
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN

APP = ("--app", "tests.sagwan.shop:app")


async def has_gold(player, gold):
    """Waits for the view that the server sends after a commit."""
    await player.take(
        lambda m: m["type"] == "stream_info" and (m["view"] or {}).get("gold") == gold
    )


async def test_a_command_acts_once_and_its_resend_gets_the_first_reply(open_shop, either_db):
    mina = await (await open_shop(db=either_db)).connect()
    first = await mina.ask("earn", id="a", gold=5)
    assert first == {"type": "ack", "id": "a", "wallet": {"motto": "", "gold": 5}}
    assert [m["version"] for m in mina.commits(f"wallet-{mina.id}")] == [1]  # Before the ack.
    await mina.ok("earn", gold=2)
    assert await mina.ask("earn", id="a", gold=5) == first
    assert await mina.refused("earn", id="a", gold=6) == "COMMAND_ID_REUSED"
    assert (await mina.ask("get_wallet", walletId=mina.id))["wallet"]["gold"] == 7
    refused = await mina.ask("buy", item="sword", heroId="h")
    assert (refused["code"], refused["message"]) == ("NOT_ENOUGH_GOLD", "Not enough gold.")
    await mina.send("earn", gold=1)
    assert "`id`" in (await mina.message("error", id=None))["message"]


async def test_a_follower_sees_only_their_own_time_and_not_what_is_the_owners(open_shop):
    site = await open_shop()
    mina, jun = await site.connect(), await site.connect()
    stream = f"wallet-{mina.id}"
    await mina.ok("earn", gold=5)
    assert await jun.refused("get_wallet", walletId=mina.id) == "FORBIDDEN"
    await mina.ok("befriend", friends=[jun.id])
    assert (await jun.message("stream_info", stream=stream))["view"] == {"motto": "", "gold": None}
    await mina.ok("earn", gold=1)
    await jun.event("GoldChanged", amount=1)

    jun = await site.connect(again=jun, resume={stream: 0})
    assert jun.welcome["views"] == {stream: {"motto": "", "gold": None}}
    await mina.ok("befriend", friends=[])
    await mina.ok("earn", gold=9)
    await jun.message("stream_info", stream=stream, view=None)
    assert await jun.refused("get_wallet", walletId=mina.id) == "FORBIDDEN"
    assert [commit["version"] for commit in jun.commits(stream)] == [2, 3, 4]


async def test_a_commit_of_unknown_result_begins_and_ends_a_feed_too(open_shop, monkeypatch):
    site = await open_shop()
    mina, jun = await site.connect(), await site.connect()
    await mina.ok("earn", gold=5)
    for friends, view in (([jun.id], {"motto": "", "gold": None}), ([], None)):
        fail_next_write(site.server.node, monkeypatch, after_committing=True)
        assert await mina.refused("befriend", friends=friends) == "UNAVAILABLE"
        await jun.message("stream_info", stream=f"wallet-{mina.id}", view=view)


async def test_a_letter_arrives_or_bounces_before_the_reply_of_a_command_that_waits(
    open_shop, either_db
):
    site = await open_shop(db=either_db)
    mina, jun = await site.connect(), await site.connect()
    await mina.ok("earn", gold=10)
    assert (await mina.ask("give", to=jun.id, gold=3))["wallet"]["gold"] == 7
    assert (await jun.ask("get_wallet", walletId=jun.id))["wallet"]["gold"] == 3
    for _ in "12":
        assert await mina.refused("give", id="lost", to="nobody", gold=4) == "NOT_FOUND"
        assert (await mina.ask("get_wallet", walletId=mina.id))["wallet"]["gold"] == 7


async def test_a_feature_writes_to_a_hero_and_reacts_to_its_level(open_shop):
    mina = await (await open_shop()).player()
    await mina.ok("earn", gold=60)
    for _ in "12":
        await mina.ok("buy", item="sword", heroId=mina.hero_id)
    await mina.event("XpGained", xp=60, source="shop")
    await has_gold(mina, 2)


async def test_a_timer_rings_once_without_its_actor_in_memory_and_after_a_restart(
    open_shop, either_db
):
    quick = {"db": either_db, "timings": Timings(idle_s=0.01, sweep_s=0.02)}
    site = await open_shop(**quick)
    mina = await site.connect()
    await mina.ok("earn", gold=100)
    await mina.ok("save", forMs=200)
    await has_gold(mina, 110)
    await mina.ok("save", forMs=3_600_000)
    await site.stop()
    [(due_at,)] = stores.rows(either_db, "SELECT due_at FROM timers")

    site = await open_shop(**quick)
    world = site.server.node.world
    assert world.now_ms() < due_at
    mina = await site.connect(again=mina)
    await until(lambda: not site.server.node.directory.refs)
    clock = world.now_ms
    object.__setattr__(world, "now_ms", lambda: clock() + 3_600_000)
    await has_gold(mina, 121)
    assert stores.rows(either_db, "SELECT * FROM timers WHERE stream LIKE 'wallet-%'") == []


async def test_personal_text_is_in_no_commit_and_goes_with_whoever_wrote_it(open_shop, either_db):
    site = await open_shop(db=either_db)
    mina, jun = await site.connect(), await site.connect()
    await mina.ok("befriend", friends=[jun.id])
    await mina.ok("set_motto", walletId=mina.id, motto="secret-of-mina")
    reply = await jun.ask("set_motto", id="m", walletId=mina.id, motto="secret-of-jun")
    assert reply["wallet"]["motto"] == "secret-of-jun"
    assert (
        await jun.refused("set_motto", id="m", walletId=mina.id, motto="x") == "COMMAND_ID_REUSED"
    )
    for table in ("commits", "snapshots"):
        assert "secret" not in str(stores.rows(either_db, f"SELECT * FROM {table}"))
    await mina.ok("befriend", friends=[])

    headers = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
    url = f"{site.url}/v1/staff/players/{jun.id}/export"
    exported = await (await site.http.get(url, headers=headers)).text()
    assert [
        line["text"]["text"] for line in map(json.loads, exported.splitlines()) if "text" in line
    ] == ["secret-of-jun"]
    await site.call(f"/v1/staff/players/{jun.id}/erase", {}, ADMIN_TOKEN)
    await mina.message("stream_info", view={"motto": None, "gold": 0})
    assert stores.rows(either_db, "SELECT text FROM personal") == [("secret-of-mina",)]
    assert (await mina.ask("get_wallet", walletId=mina.id))["wallet"]["motto"] is None


async def test_a_command_is_answered_from_a_projection(open_shop, either_db):
    site = await open_shop(db=either_db)
    players = [await site.connect() for _ in range(3)]
    for gold, player in enumerate(players):
        await player.ok("earn", gold=gold)
    await caught_up(site.server.node.world.database)
    richest = (await players[0].ask("richest", atLeast=1))["richest"]
    assert richest == [{"playerId": players[n].id, "gold": n} for n in (2, 1)]


@pytest.mark.parametrize(
    ("how", "said"),
    [
        ("undeclared", "not an event that a feature of this app declares"),
        ("wrong type", "does not fit its type, in MottoSet"),
        ("nobody takes it", "nothing in this app takes Pay"),
        ("no list", "blunder must return a list"),
    ],
)
async def test_a_decision_that_could_not_be_read_back_is_not_stored(open_shop, db, how, said):
    mina = await (await open_shop()).connect()
    with capture_logs() as logs:
        assert await mina.refused("blunder", how=how) == "UNAVAILABLE"
    assert any(said in str(line.get("exc_info")) for line in logs)
    assert stores.whole_log(db) == []


async def test_one_event_sets_a_stream_back(open_shop):
    site = await open_shop()
    mina = await site.connect()
    await mina.ok("earn", gold=9)
    send, back = site.server.node.directory.send, Rewind(Restored.to(shop.Wallet(gold=4)))
    stale = await send(f"wallet-{mina.id}", Order(back, expected_version=7))
    assert stale.code == "STATE_CHANGED"
    await send(f"wallet-{mina.id}", Order(back, expected_version=1))
    await has_gold(mina, 4)
    assert mina.commits(f"wallet-{mina.id}")[-1]["events"] == []  # It holds the whole state.


async def test_damage_is_contained_and_a_lossy_repair_keeps_what_a_snapshot_holds(
    open_shop, either_db, sagwan
):
    site = await open_shop(db=either_db)
    mina, jun = await site.connect(), await site.connect()
    stream = f"wallet-{mina.id}"
    for number in range(4):
        await mina.ok("earn", id=f"e{number}", gold=5)
    await jun.ok("earn", gold=1)
    stores.spoil(either_db, stream, 2)
    repair = ("repair", "--db", either_db, *APP)
    assert "a snapshot keeps the state" in (await asyncio.to_thread(sagwan, *repair)).out
    await mina.message("stream_info", stream=stream, view=None)
    assert await mina.refused("earn", gold=1) == "QUARANTINED"
    await jun.ok("earn", gold=1)

    assert (await asyncio.to_thread(sagwan, *repair, "--accept-loss", stream)).status == 0
    await mina.ask("earn", id="e3", gold=5)
    assert (await mina.ask("get_wallet", walletId=mina.id))["wallet"]["gold"] == 20
    assert (await asyncio.to_thread(sagwan, "verify", "--db", either_db, *APP)).status == 0


@pytest.mark.parametrize(
    ("harm", "found"),
    [
        ("DELETE FROM stream_players", "owner and followers"),
        ("DELETE FROM timers", "its timer"),
        ("DELETE FROM commits; DELETE FROM heads", "the whole stream is lost"),
    ],
)
async def test_verify_finds_what_a_feature_keeps_beside_its_log(
    open_shop, db, sagwan, harm, found, tmp_path
):
    site = await open_shop()
    await (await site.connect()).ok("save", forMs=3_600_000)
    await site.stop()

    def run(*arguments):
        return asyncio.to_thread(sagwan, *arguments, "--db", db, *APP)

    await run("backup", tmp_path / "backup")
    stores.damage(db, *harm.split("; "))
    assert found in " ".join((await run("verify")).out.split())
    assert (await run("repair", "--from", tmp_path / "backup")).status == 0
    assert (await run("verify")).status == 0
    assert len(stores.rows(db, "SELECT * FROM timers JOIN stream_players USING (stream)")) == 1


async def test_all_of_it_crosses_nodes_and_survives_the_loss_of_one(open_shop, postgres, nats):
    store = postgres.new_database()
    one, two = [await open_shop(db=store, nats=nats.url) for _ in "12"]

    async def is_even():
        nodes = (await one.server.node.world.database.read(status)).nodes
        return [len(node.partitions) for node in nodes] == [32, 32]

    await until(is_even)
    players = []
    while len(players) < 2:  # Whose wallets are on the other node.
        player = await one.connect()
        players += [player] * two.server.node.directory.owns(f"wallet-{player.id}")
    mina, jun = players
    await mina.ok("befriend", friends=[jun.id])
    assert (await jun.ask("set_motto", walletId=mina.id, motto="Hi"))["wallet"]["motto"] == "Hi"
    await mina.ok("give", id="gift", to=jun.id, gold=3)
    await has_gold(jun, 3)
    sora = await two.connect()
    await mina.ok("befriend", friends=[sora.id])
    await sora.ok("set_motto", walletId=mina.id, motto="Bye")
    await mina.message("stream_info", view={"motto": "Bye", "gold": -3})
    await two.call(f"/v1/staff/players/{sora.id}/erase", {}, ADMIN_TOKEN)
    await mina.message("stream_info", view={"motto": None, "gold": -3})
    await two.stop()
    await until(lambda: one.server.node.directory.owns(f"wallet-{mina.id}"))
    assert (await mina.ask("give", id="gift", to=jun.id, gold=3))["wallet"]["gold"] == -3
    assert (await jun.ask("earn", gold=1))["wallet"]["gold"] == 4


async def test_a_feed_ends_at_once_though_the_notice_of_that_is_lost(open_shop, monkeypatch):
    site = await open_shop()
    mina, jun = await site.connect(), await site.connect()
    await mina.ok("befriend", friends=[jun.id])
    await jun.message("stream_info", view={"motto": "", "gold": None})
    monkeypatch.setattr("actors.runtime.host.tell_player", lambda *_: None)
    await mina.ok("befriend", friends=[])
    await jun.message("stream_info", stream=f"wallet-{mina.id}", view=None)


class Diary(Value):
    last: Personal | None = None
    is_closed: bool = False


class Write(Command):
    text: Personal


class Written(Event):
    text: Personal | None


class Closed(Event):
    is_closed: bool


class Reopen(Correction):
    pass


def test_a_rule_can_tell_an_empty_text_and_support_can_reopen_what_has_ended():
    diary = Feature("diary", state=Diary, owner="player")
    diary.event(Written)(lambda _, event: Diary(event.text))
    diary.event(Closed)(lambda state, event: Diary(state.last, event.is_closed))
    diary.command(Write)(lambda _, write, __: [Written(write.text) if write.text else Closed(True)])
    diary.correction(Reopen)(lambda *_: [Closed(False)])
    diary.ended(lambda state: state.is_closed)
    with Game(App(diary)) as game:
        mina = game.player("Mina")
        mina.send(Write("Dear diary"))
        assert mina.send(Write(""))["diary"] == {"last": "Dear diary", "isClosed": True}
        with pytest.raises(Refused, match="NOT_FOUND"):
            mina.send(Write("Again"))
        game.correct(diary, mina.id, Reopen())
        assert mina.views == {f"diary-{mina.id}": {"last": "Dear diary", "isClosed": False}}
