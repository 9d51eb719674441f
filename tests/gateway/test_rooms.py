import asyncio
from collections import Counter

import pytest
from structlog.testing import capture_logs

from actors.runtime.journal import Journal
from actors.runtime.world import Timings
from gateway.limits import Limits
from tests.support.waiting import until

LEVEL_15, LEVEL_40 = 5250, 39_000


async def test_a_room_is_created_listed_joined_by_code_and_left(serve, either_db):
    site = await serve(db=either_db)
    room, host = await site.party(1)
    guest = await site.player("mage", name="별지기")
    assert await guest.ok("list_rooms", mode="arena") == [room]
    assert (await guest.ask("list_rooms", mode="boss"))["rooms"] == []

    joined = await guest.ok("join_room", roomId=f" {room['code'].lower()}", heroId=guest.hero_id)

    assert (joined["status"], joined["hostId"], joined["matchId"]) == ("lobby", host.id, None)
    assert [seat["playerId"] for seat in joined["players"]] == [host.id, guest.id]
    info = await host.message("player_info", playerId=guest.id)
    assert (info["character"]["name"], info["character"]["class"]) == ("별지기", "mage")
    left = await guest.ok("leave_room", roomId=room["id"])
    assert (left["hostId"], len(left["players"])) == (host.id, 1)
    assert guest.commits(f"room-{room['id']}")[-1]["version"] == left["version"]
    assert await guest.refused("get_room", roomId=room["id"]) == "FORBIDDEN"


async def test_joining_sends_the_commit_then_the_state_then_the_ack(site):
    room, host = await site.party(1, xp=LEVEL_15)
    await host.ok("spend_sp", heroId=host.hero_id, stat="attack", points=2)
    await host.ok("advancement_request", heroId=host.hero_id, advancedClass="berserker")
    await host.message("player_advanced")
    guest = await site.player()
    guest.seen.clear()

    await guest.ok("join_room", roomId=room["id"], heroId=guest.hero_id)

    commit, sync, ack = (m for m in guest.seen if not m.get("stream", "").startswith("hero"))
    assert [m["type"] for m in (commit, sync, ack)] == ["events", "game_state_sync", "ack"]
    assert sync["versions"] == {f"room-{room['id']}": commit["version"]}
    assert sync["heroes"][host.id] == {
        "id": host.hero_id,
        "class": "warrior",
        "level": 15,
        "hp": 440,
        "advancedClass": "berserker",
        "tier": 1,
        "baseAttack": 68,
        "baseSpeed": 185,
        "baseAttackSpeed": 769,
    }


async def test_a_player_has_one_seat_even_with_two_heroes(site):
    room, host = await site.party(1)
    other, _ = await site.party(1)
    second = (await host.ok("create_hero", name="Two", **{"class": "mage"}))["id"]
    for type, fields in [
        ("create_room", {"mode": "arena"}),
        ("quick_join", {"mode": "arena"}),
        ("join_room", {"roomId": room["id"]}),
        ("join_room", {"roomId": other["id"]}),
    ]:
        assert await host.refused(type, heroId=second, **fields) == "ALREADY_IN_ROOM"


async def test_strangers_cannot_command_a_room_and_guests_cannot_start_it(site):
    room, host, guest = await site.party(2)
    stranger, here = await site.player(), {"roomId": room["id"]}
    for type in ("start_match", "leave_room", "get_room"):
        assert await stranger.refused(type, **here) == "FORBIDDEN"
        assert await stranger.refused(type, roomId="nowhere") == "NOT_FOUND"
    assert await guest.refused("start_match", **here) == "NOT_HOST"
    for player in (stranger, host):
        assert await player.refused("use_skill", slot="w", x=0, y=0) == "WRONG_STATE"
    await host.ok("start_match", **here)
    assert await host.refused("start_match", **here) == "WRONG_STATE"
    assert await stranger.refused("join_room", **here, heroId=stranger.hero_id) == "WRONG_STATE"


async def test_players_who_quick_join_at_once_fill_rooms_before_opening_more(site):
    players = [await site.player() for _ in range(9)]
    rooms = await asyncio.gather(
        *(p.ok("quick_join", heroId=p.hero_id, mode="arena") for p in players)
    )
    assert sorted(Counter(room["id"] for room in rooms).values()) == [1, 4, 4]


async def test_fifty_joins_race_for_three_seats_while_heroes_load_slowly(
    serve, either_db, monkeypatch
):
    site = await serve(db=either_db, timings=Timings(idle_s=0))
    room, _ = await site.party(1)
    racers = await asyncio.gather(*(site.player() for _ in range(50)))
    gate, waiting, load = asyncio.Event(), [], Journal.load

    async def load_slowly(journal):
        waiting.append(journal)
        await gate.wait()
        await load(journal)

    await until(lambda: not site.server.node.directory.refs)
    monkeypatch.setattr(Journal, "load", load_slowly)
    race = asyncio.gather(
        *(p.ask("join_room", roomId=room["id"], heroId=p.hero_id) for p in racers)
    )
    await until(lambda: len(waiting) >= 50)
    gate.set()
    replies = await race

    assert Counter(reply.get("code") for reply in replies) == {None: 3, "ROOM_FULL": 47}
    losers = [racer for racer, reply in zip(racers, replies, strict=True) if "code" in reply]
    await asyncio.gather(*(p.ok("create_room", heroId=p.hero_id, mode="arena") for p in losers))


async def test_resent_room_commands_get_their_first_replies_after_the_room_has_closed(site):
    room, host = await site.party(1)
    guest = await site.player()
    commands = [
        (guest, "join_room", {"id": "j", "roomId": room["code"], "heroId": guest.hero_id}),
        (host, "start_match", {"id": "s", "roomId": room["id"]}),
        (host, "use_skill", {"id": "u", "slot": "e", "x": 1, "y": 1}),
        (guest, "leave_room", {"id": "l", "roomId": room["id"]}),
        (host, "leave_room", {"id": "l", "roomId": room["id"]}),
        (host, "quick_join", {"id": "q", "heroId": host.hero_id, "mode": "arena"}),
    ]
    first = [await player.ask(type, **fields) for player, type, fields in commands]
    await host.ok("leave_room", roomId=first[-1]["room"]["id"])

    assert {reply["type"] for reply in first} == {"ack"}
    assert [await player.ask(type, **fields) for player, type, fields in commands] == first
    assert (await host.ask("list_rooms"))["rooms"] == []
    assert await guest.refused("join_room", roomId=room["id"], heroId=guest.hero_id) == "NOT_FOUND"


@pytest.mark.parametrize("playing", [False, True], ids=["lobby", "match"])
@pytest.mark.parametrize("who", [0, 1], ids=["host", "guest"])
async def test_everyone_sees_an_advancement_and_an_enhancement(site, who, playing):
    room, *players = await site.party(2, xp=LEVEL_15)
    mover = players[who]
    if playing:
        await players[0].ok("start_match", roomId=room["id"])

    advanced = await mover.ok("advancement_request", heroId=mover.hero_id, advancedClass="guardian")
    enhanced = await site.grant(mover.hero_id, LEVEL_40)

    for player in players:
        for hero in (advanced, enhanced):
            assert await player.message("player_advanced") == {
                "type": "player_advanced",
                "playerId": mover.id,
                "advancedClass": "guardian",
                "tier": hero["tier"],
                "newStats": hero["stats"],
            }
            if playing:
                refitted = await player.event("Refitted", body=mover.hero_id)
                assert refitted["build"]["image"] == hero["image"]
    seat = (await mover.ok("get_room", roomId=room["id"]))["players"][who]
    assert seat["character"] == enhanced


async def test_an_advancement_holds_when_the_host_leaves_in_the_middle_of_it(site):
    room, host, guest = await site.party(2, xp=LEVEL_15)
    await asyncio.gather(
        guest.ok("advancement_request", heroId=guest.hero_id, advancedClass="berserker"),
        host.ok("leave_room", roomId=room["id"]),
    )
    await guest.message("player_advanced")

    again = await site.connect(guest)

    assert again.welcome["room"]["hostId"] == guest.id
    assert again.welcome["room"]["players"][0]["character"]["advancedClass"] == "berserker"


async def test_a_dropped_host_is_replaced_and_shown_as_back_but_cannot_start(serve):
    site = await serve(timings=Timings(host_grace_s=0.05))
    room, host, guest = await site.party(2)
    await host.socket.close()
    await guest.event("PlayerDisconnected", playerId=host.id)
    await guest.event("HostChanged", hostId=guest.id)

    back = await site.connect(host)

    await guest.event("PlayerReconnected", playerId=host.id)
    assert [seat["connected"] for seat in back.welcome["room"]["players"]] == [True, True]
    assert await back.refused("start_match", roomId=room["id"]) == "NOT_HOST"
    assert (await guest.ok("start_match", roomId=room["id"]))["status"] == "playing"


async def test_the_latest_move_wins_and_its_seq_comes_back(site):
    room, host = await site.party(1)
    await host.ok("start_match", roomId=room["id"])
    for seq in range(2000):
        await host.send("move", x=-1, y=0.5, seq=seq)
    await host.send("move", x=1, y=0, seq=2000)
    moved = await host.event("Moved", body=host.hero_id, seq=2000)
    assert (moved["vx"], moved.get("vy", 0)) == (168, 0)


async def test_regular_syncs_never_move_the_feed_back_or_show_the_seed(serve):
    site = await serve(limits=Limits(rate=0, sync_s=0.02))
    room, host = await site.party(1)
    await host.ok("start_match", roomId=room["id"])
    for seq in range(8):
        await host.send("move", x=(-1) ** seq, y=0, seq=seq)
        await host.event("Moved", seq=seq)

    stream, version, syncs = f"room-{room['id']}", 0, 0
    for message in host.seen:
        if message.get("stream") == stream:
            assert message["version"] == (version := version + 1)
        elif message["type"] == "game_state_sync":
            assert message["versions"][stream] == version
            syncs += 1
    assert syncs > 2
    seed = (await site.server.node.directory.room(room["id"])).match.seed
    assert str(seed) not in str(host.seen)


async def test_the_log_shows_who_joined_as_what_and_who_advanced(site):
    with capture_logs() as logs:
        room, novice = await site.party(1, base_class="mage")
        veteran = await site.player(xp=LEVEL_15)
        await veteran.ok("spend_sp", heroId=veteran.hero_id, stat="hp", points=5)
        await veteran.ok("advancement_request", heroId=veteran.hero_id, advancedClass="berserker")
        await veteran.ok("join_room", roomId=room["id"], heroId=veteran.hero_id)
        await site.grant(veteran.hero_id, LEVEL_40)
        await novice.message("player_advanced", tier=2)
        await veteran.ok("leave_room", roomId=room["id"])
        await veteran.ok("join_room", roomId=room["id"], heroId=veteran.hero_id)

    joins = [entry for entry in logs if entry["event"] == "player joined"]
    fields = ("room", "player", "class", "level", "advanced", "advanced_class", "tier")
    assert [tuple(entry[field] for field in fields) for entry in joins] == [
        (room["id"], novice.id, "mage", 1, False, None, 1),
        (room["id"], veteran.id, "warrior", 15, True, "berserker", 1),
        (room["id"], veteran.id, "warrior", 42, True, "berserker", 2),
    ]
    assert joins[1]["sp"]["hp"] == 5
    assert {"hero advanced", "player enhanced"} <= {entry["event"] for entry in logs}
