"""A studio's own mode, and its part in a built-in one, on a real server."""

import msgspec
import pytest

import hill
import sagwan.game
from actors.cluster.serialization import pack, unpack
from ops.content import builtin
from ops.protocol.schema import protocol_schema
from persistence.nodes.status import status
from rules.room.commands import SuppliedStart
from sagwan import App, BadApp, Command, Event, Feature, Name, Personal, Refusal, Value
from sagwan.testing import Game, given_match
from tests.sagwan import shop
from tests.sagwan.test_streams import has_gold
from tests.support import stores
from tests.support.waiting import until


async def test_a_feature_supplies_a_start_amends_a_rule_and_adds_a_command(open_shop):
    room, mina, jun = await (await open_shop()).party(2)
    assert await mina.refused("concede") == "WRONG_STATE"
    await mina.ok("earn", gold=-1)
    assert await mina.refused("start_match", roomId=room["id"]) == "IN_DEBT"
    await mina.ok("earn", gold=8)
    await mina.ok("start_match", roomId=room["id"])
    await jun.event("ArenaOpened", respawns=builtin().arena.respawn.times + 7)
    sync = await jun.take(lambda message: "parts" in message)
    assert sync["parts"] == {"wallet": {"brought": {mina.id: 7, jun.id: 0}}}
    await jun.ok("concede")
    await mina.event("MatchEnded", outcome="defeat")
    await has_gold(mina, 107)
    await has_gold(jun, 100)


async def test_a_feature_adds_a_field_to_start_match(open_shop):
    room, mina = await (await open_shop()).party(1)
    await mina.ok("earn", gold=8)
    assert await mina.refused("start_match", roomId=room["id"], goldAtMost=-1) == "BAD_MESSAGE"
    for _ in ("sent", "resent"):
        await mina.ok("start_match", id="once", roomId=room["id"], goldAtMost=3)
    await mina.event("GoldBrought", gold={mina.id: 3})
    other = await mina.refused("start_match", id="once", roomId=room["id"], goldAtMost=4)
    assert other == "COMMAND_ID_REUSED"


async def test_a_mode_refuses_the_options_of_another(open_shop):
    room, mina = await (await open_shop()).party(1, "survivor")
    assert await mina.refused("start_match", roomId=room["id"], goldAtMost=3) == "BAD_MESSAGE"
    await mina.ok("start_match", roomId=room["id"], goldAtMost=1000)


def test_options_are_in_the_schema_and_in_scenarios_and_cross_nodes():
    fields = protocol_schema(shop.app)["$defs"]["StartMatch"]
    assert fields["properties"]["goldAtMost"] == {"type": "integer", "minimum": 0, "default": 1000}
    assert "goldAtMost" not in fields["required"]

    start = SuppliedStart("mina", 1, options={"goldAtMost": 3})
    sent = msgspec.msgpack.encode(pack(start, shop.app))
    assert unpack(msgspec.msgpack.decode(sent), shop.app) == start

    class Laps(Value):
        laps: list[int] = []

    race = Feature("race")
    part = race.mode("race", Value, max_players=1, options=Laps)
    part.start(lambda _, context: Refusal(f"LAPS_{sum(context.options.laps)}"))
    given_match(App(race), part, ["mina"], options=Laps([2, 3])).then_refused("LAPS_5")


@pytest.mark.parametrize(
    ("field", "problem"),
    [
        (("practice", bool, False), "the engine and the feature odd both claim"),
        (("gold_at_most", int, 0), "the feature wallet and the feature odd both claim"),
        (("laps", int), "needs a default"),
        (("title", Name, "x"), "cannot hold personal text"),
    ],
)
def test_unfit_options_are_refused_at_start(field, problem):
    def build():
        odd = Feature("odd")
        odd.extend("boss", Value, options=msgspec.defstruct("Odd", [field], bases=(Value,)))
        protocol_schema(App(*shop.app.features.values(), odd))

    with pytest.raises(BadApp, match=problem):
        build()


async def test_an_action_of_another_mode_is_refused(open_shop):
    room, mina = await (await open_shop()).party(1, "survivor")
    await mina.ok("start_match", roomId=room["id"])
    assert await mina.refused("concede") == "WRONG_STATE"


async def test_a_seat_needs_no_hero_unless_its_mode_does(serve):
    site = await serve(app=App(*sagwan.game.FEATURES, hill.hill))
    mina, jun = await site.connect(), await site.player(name="Jun")
    assert await mina.refused("create_room", mode="arena") == "BAD_MESSAGE"
    assert await mina.refused("create_room", mode="chess") == "BAD_MESSAGE"
    room = await mina.ok("create_room", mode="hill")
    room = await jun.ok("join_room", roomId=room["code"], heroId=jun.hero_id)
    assert [seat["character"] and seat["character"]["name"] for seat in room["players"]] == [
        None,
        "Jun",
    ]
    await mina.ok("start_match", roomId=room["id"])
    await site.grant(jun.hero_id, 5000)
    await mina.event("CharacterChanged", hero=jun.hero_id)
    assert await jun.refused("use_skill", slot="w", x=0, y=0) == "WRONG_STATE"


def test_the_games_tables_and_pages_pass_over_a_seat_with_no_hero():
    with Game(App(*sagwan.game.FEATURES, hill.hill)) as game:
        mina, jun = game.player("Mina"), game.player("Jun")
        hero = jun.send("create_hero", name="Jun", **{"class": "mage"})["hero"]["id"]
        room = mina.send("create_room", mode="hill")["room"]["id"]
        jun.send("join_room", roomId=room, heroId=hero)
        mina.send("start_match", roomId=room)
        game.advance(1)
        for player in (mina, jun):
            player.send("leave_room", roomId=room)

        assert game.sql("SELECT * FROM projection_problems") == []
        assert game.sql("SELECT mode, party_size FROM matches") == [
            {"mode": "hill", "party_size": 2}
        ]
        for table in ("match_players", "hero_moments"):
            assert game.sql(f"SELECT DISTINCT hero_id FROM {table}") == [{"hero_id": hero}]
        assert "played hill" in str(game.staff(f"/v1/staff/heroes/{hero}/timeline")).lower()
        assert "joined the room" in str(game.staff(f"/v1/staff/players/{mina.id}/history")).lower()


async def test_a_match_goes_on_after_a_restart_from_its_snapshot(serve, either_db, monkeypatch):
    monkeypatch.setattr(hill.app.rooms.model, "snapshot_every", 2)
    site = await serve(app=hill.app, db=either_db)
    mina = await site.connect()
    assert mina.welcome.keys() == {"type", "playerId", "room", "versions"}
    room = await mina.ok("quick_join", mode="hill")
    await mina.ok("start_match", roomId=room["id"])
    await mina.send("walk", x=1, y=0)
    await mina.event("Placed", cell=[-2, -3])
    await site.stop()
    assert stores.rows(either_db, "SELECT name FROM features") == [("hill",)]

    mina = await (await serve(app=hill.app, db=either_db)).connect(again=mina)
    sync = await mina.message("game_state_sync")
    assert sync["match"]["seed"] == 0
    assert sync["parts"]["hill"]["climbers"][mina.id]["heading"] == [1, 0]
    await mina.event("Placed", cell=[3, -3])


async def test_inputs_actions_and_rooms_cross_nodes(serve, postgres, nats):
    store = postgres.new_database()
    sites = [await serve(app=hill.app, db=store, nats=nats.url) for _ in "12"]

    async def is_even():
        nodes = (await sites[0].server.node.world.database.read(status)).nodes
        return [len(node.partitions) for node in nodes] == [32, 32]

    await until(is_even)
    players = [await site.connect() for site in sites]
    room = await players[0].ok("create_room", mode="hill")
    await players[1].ok("join_room", roomId=room["id"])
    await players[0].ok("start_match", roomId=room["id"])
    for player in players:
        assert await player.refused("shove") == "WRONG_STATE"
        assert (await player.ok("get_room", roomId=room["id"]))["status"] == "playing"
        await player.send("walk", x=0, y=1)
        await player.event("Turned", playerId=player.id, heading=[0, 1])


class Table(Value):
    cards: int = 0
    taunt: Personal | None = None


class Draw(Command):
    pass


class Taunt(Command):
    text: Name


class Dealt(Event):
    private = True


class Taunted(Event):
    text: Personal


@pytest.mark.parametrize("mode", ["arena", "survivor"])
async def test_one_action_serves_two_modes_and_a_change_that_no_client_can_fold_is_sent(
    serve, mode
):
    poker = Feature("poker")
    for part in (poker.extend("arena", Table), poker.extend("survivor", Table)):
        part.action(Draw)(lambda *_: [Dealt()])
        part.action(Taunt)(lambda _, taunt, __: [Taunted(taunt.text)])
        part.event(Dealt)(lambda state, _: Table(state.cards + 1))
        part.event(Taunted)(lambda state, event: Table(state.cards, event.text))
    room, mina = await (await serve(app=App(*sagwan.game.FEATURES, poker))).party(1, mode)
    await mina.ok("start_match", roomId=room["id"])
    await mina.message("game_state_sync", parts={"poker": {"cards": 0, "taunt": None}})
    await mina.ok("draw")
    await mina.message("game_state_sync", parts={"poker": {"cards": 1, "taunt": None}})
    await mina.ok("taunt", text="Boo")
    await mina.message("game_state_sync", parts={"poker": {"cards": 1, "taunt": "Boo"}})
