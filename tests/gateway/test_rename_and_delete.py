from actors.hero import read_hero
from events.letters import GiveXp
from ops.serving.server_process import ServerProcess
from rules.hero.commands import Delete
from rules.room.commands import Join
from tests.support.game import game_on, on_virtual_time
from tests.support.staff import correct
from tests.support.stores import findings, rows, whole_log
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN, Site

MAGE = {"class": "mage"}


def names_in(room):
    return [seat["character"]["name"] for seat in room["players"]]


async def test_a_rename_reaches_the_owner_and_the_room_and_stays_out_of_the_log(serve, either_db):
    site = await serve(db=either_db)
    room, mina, nami = await site.party(2)
    name = "So\u200bra ❤️"

    assert (await mina.ok("rename_hero", heroId=mina.hero_id, name=name))["name"] == name

    assert await mina.event("HeroRenamed") == {"type": "HeroRenamed"}
    assert (await mina.message("hero_info", heroId=mina.hero_id))["hero"]["name"] == name
    assert (await nami.message("player_info", playerId=mina.id))["character"]["name"] == name
    assert names_in(await nami.ok("get_room", roomId=room["id"])) == [name, "Mina"]
    assert "CharacterRenamed" not in str(nami.seen)
    again = (await site.connect(mina)).welcome
    assert (again["heroes"][0]["name"], names_in(again["room"])[0]) == (name, name)
    assert "❤" not in str(whole_log(either_db))


async def test_a_deleted_hero_is_gone_for_its_owner_until_staff_restore_it(serve, either_db):
    site = await serve(db=either_db)
    mina = await site.player(xp=50)
    its = {"heroId": mina.hero_id}

    assert (await mina.ok("delete_hero", **its))["name"] == "Mina"

    await mina.event("HeroDeleted")
    assert await mina.message("hero_info") == {
        "type": "hero_info",
        **its,
        "hero": None,
        "deleted": True,
    }
    for command, fields in {
        "get_hero": {},
        "reset_sp": {},
        "delete_hero": {},
        "rename_hero": {"name": "Sora"},
        "create_room": {"mode": "arena"},
        "quick_join": {"mode": "arena"},
    }.items():
        assert await mina.refused(command, **its, **fields) == "NOT_FOUND", command
    mina = await site.connect(mina, resume={f"hero-{mina.hero_id}": 1})
    assert (mina.welcome["heroes"], mina.welcome["quarantined"]) == ([], [])
    assert findings(either_db) == []

    await correct(site, mina.hero_id, kind="restore_hero")

    await mina.event("HeroRestored")
    hero = (await mina.message("hero_info"))["hero"]
    assert (hero["name"], hero["xp"]) == ("Mina", 50)
    assert (await mina.ok("spend_sp", **its, stat="hp", points=1))["sp"] == 0
    assert [each["type"] for each in mina.seen].count("hero_info") == 1
    assert len((await site.connect(mina)).welcome["heroes"]) == 1
    assert findings(either_db) == []


async def test_a_stranger_can_neither_change_a_hero_nor_tell_that_it_is_deleted(site):
    mina, nami = await site.player(), await site.player()
    its = {"heroId": mina.hero_id}
    for _ in ("alive", "deleted"):
        assert await nami.refused("rename_hero", **its, name="Thief") == "FORBIDDEN"
        assert await nami.refused("delete_hero", **its) == "FORBIDDEN"
        assert await nami.refused("get_hero", **its) == "FORBIDDEN"
        assert await nami.refused("create_room", **its, mode="arena") == "FORBIDDEN"
        await mina.ask("delete_hero", **its)
    body = {"id": "r", "kind": "restore_hero", "reason": "mine"}
    for player in (mina, nami):
        for route in ("previews", "corrections"):
            path = f"/v1/staff/heroes/{mina.hero_id}/{route}"
            assert (await site.call(path, body, player.token))[0] == 401
    assert not nami.commits(f"hero-{mina.hero_id}")


async def test_bad_input_is_refused_clearly(site):
    mina = await site.player()
    for name in ("", "\u3164", "\u200b\u200d", "a\n", "a" * 65, 7):
        for command, rest in {"rename_hero": {"heroId": mina.hero_id}, "create_hero": MAGE}.items():
            error = await mina.ask(command, name=name, **rest)
            assert error["code"] == "BAD_MESSAGE"
            assert "`name`" in error["message"]
            assert "\\" not in error["message"]
    assert await mina.refused("delete_hero") == "BAD_MESSAGE"
    assert await mina.refused("delete_hero", heroId="nobody") == "NOT_FOUND"
    assert await mina.refused("rename_hero", heroId="nobody", name="A") == "NOT_FOUND"


async def test_the_limits(site, monkeypatch):
    monkeypatch.setattr("gateway.game.commands.MAX_HEROES", 1)
    monkeypatch.setattr("ops.game.corrections.MAX_HEROES", 1)
    monkeypatch.setattr("gateway.game.commands.MAX_DELETED", 1)
    monkeypatch.setattr("rules.hero.life.MAX_RENAMES", 1)
    mina = await site.player()
    for _ in ("sent", "resent"):
        await mina.ok("rename_hero", id="r", heroId=mina.hero_id, name="Sora")
    assert await mina.refused("rename_hero", heroId=mina.hero_id, name="Yuna") == "FORBIDDEN"
    for _ in ("sent", "resent"):
        await mina.ok("delete_hero", id="d", heroId=mina.hero_id)

    second = await mina.ok("create_hero", name="Two", **MAGE)

    assert await mina.refused("delete_hero", heroId=second["id"]) == "FORBIDDEN"
    assert (await correct(site, mina.hero_id, kind="restore_hero"))["code"] == "FORBIDDEN"


async def test_a_resent_creation_does_not_bring_a_deleted_hero_back(site):
    mina = await site.connect()
    hero = await mina.ok("create_hero", id="c", name="Mina", **MAGE)
    await mina.ok("delete_hero", heroId=hero["id"])
    mina = await site.connect(mina)
    await mina.ok("create_hero", id="c", name="Mina", **MAGE)
    await mina.message("hero_info", deleted=True)


async def test_a_seat_counts_from_the_rooms_ack_however_late_its_letter_is(site, monkeypatch):
    mina, directory = await site.player(), site.server.node.directory
    tell = directory.tell
    monkeypatch.setattr(directory, "tell", lambda to, what: "hero-" in to or tell(to, what))
    room = await mina.ok("create_room", heroId=mina.hero_id, mode="arena")
    assert await mina.refused("delete_hero", heroId=mina.hero_id) == "WRONG_STATE"
    await mina.ok("leave_room", roomId=room["id"])
    await mina.ok("delete_hero", heroId=mina.hero_id)


async def test_a_join_that_was_on_its_way_shows_a_new_name_and_loses_a_deleted_hero(site, db):
    room, host = await site.party(1)
    directory = site.server.node.directory

    async def join_after(command, **fields):
        player = await site.player()
        before = await read_hero(directory, player.hero_id)
        await player.ok(command, heroId=player.hero_id, **fields)
        await directory.send(f"room-{room['id']}", Join(player.id, before.character))
        return player

    await join_after("rename_hero", name="Sora")
    await host.take(lambda m: m["type"] == "player_info" and m["character"]["name"] == "Sora")
    late = await join_after("delete_hero")
    await host.event("PlayerLeft", playerId=late.id)
    assert names_in(await host.ok("get_room", roomId=room["id"])) == ["Mina", "Sora"]
    await until(lambda: not rows(db, "SELECT * FROM outbox"))
    assert (await read_hero(directory, late.hero_id)).rooms == ()


@on_virtual_time
async def test_a_gift_to_a_deleted_hero_is_refused_so_that_it_bounces(db):
    async with game_on(db) as game:
        await game.new_hero()
        await game.do("hero-h1", Delete("p1"))
        assert (await game.directory.send("hero-h1", GiveXp(5, "shop"))).code == "NOT_FOUND"


async def test_each_outlasts_kill_9_and_acts_once_when_resent(db, http, serve):
    async with ServerProcess(db, env={"SAGWAN_ADMIN_TOKEN": ADMIN_TOKEN}) as server:
        site = Site(http, server.url)
        mina = await site.player()
        other = (await mina.ok("create_hero", name="Two", **MAGE))["id"]

        async def do_all(wire):
            return [
                await wire.ok("rename_hero", id="r1", heroId=mina.hero_id, name="Sora"),
                await wire.ok("rename_hero", id="r2", heroId=mina.hero_id, name="Yuna"),
                await wire.ok("delete_hero", id="d1", heroId=mina.hero_id),
                await correct(site, mina.hero_id, id="s", kind="restore_hero"),
                await wire.ok("delete_hero", id="d2", heroId=other),
            ]

        first, log = await do_all(mina), whole_log(db)
        await server.kill()
    assert "Yuna" not in server.log

    site = await serve()
    mina = await site.connect(mina)
    assert [hero["name"] for hero in mina.welcome["heroes"]] == ["Yuna"]
    assert await do_all(mina) == first
    assert whole_log(db) == log
