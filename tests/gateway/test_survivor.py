"""A run through the real server."""

from msgspec.structs import replace

from rules.content.survivor import Horde
from tests.support.matches import CONTENT
from tests.support.runs import tuned
from tests.support.waiting import until

BRIEF = tuned(
    replace(
        CONTENT,
        version="00000000b21e",
        hordes=(Horde("chief", 50, 50, 50), Horde("reaper", 500, 500, 50)),
    ),
    stage={"spawn_distance": 150},
    weapon={"damage": 5000, "first_ms": 0},
)
"""One kill and so one offer at 500 ms, and then the last enemy falls to the next blow."""


async def at_an_offer(site):
    room, mina = await site.party(1, mode="survivor")
    await mina.ok("start_match", roomId=room["id"])
    return room, mina, (await mina.event("CardsOffered"))["cards"]


async def logged(site, player, room, type):
    """From the first commit on, as the store has them."""
    stream = f"room-{room['id']}"
    reader = await site.connect(player, resume={stream: 0})
    return [e for commit in reader.commits(stream) for e in commit["events"] if e["type"] == type]


async def test_a_pick_that_was_not_offered_or_is_sent_twice_changes_nothing(serve):
    site = await serve(content=BRIEF)
    room, mina, cards = await at_an_offer(site)
    await mina.event("CharacterChanged")  # The level has paid, so nothing else is on its way.
    paused = await mina.ok("get_room", roomId=room["id"])
    other = next(card for card in CONTENT.cards if card not in cards)

    assert await mina.refused("pick_card", card=other) == "NOT_OFFERED"
    assert await mina.refused("choose_awakening", card=cards[0]) == "NOT_OFFERED"
    assert await mina.ok("get_room", roomId=room["id"]) == paused

    await mina.send("pick_card", id="once", card=cards[0])
    await mina.send("pick_card", id="once", card=cards[0])
    await mina.send("pick_card", id="again", card=cards[0])
    replies = [await mina.reply(id) for id in ("once", "once", "again")]
    assert [reply.get("code", "ack") for reply in replies] == ["ack", "ack", "NOT_OFFERED"]
    assert await logged(site, mina, room, "CardPicked") == [
        {"type": "CardPicked", "hero": mina.hero_id, "card": cards[0], "level": 1}
    ]


async def test_an_offer_outlasts_a_reconnect_and_a_restart_and_the_run_then_pays(serve, either_db):
    site = await serve(content=BRIEF, db=either_db)
    room, mina, cards = await at_an_offer(site)

    async def offer_shown(site):
        again = await site.connect(mina)
        sync = await again.message("game_state_sync")
        assert sync["room"]["t"] == 500
        assert sync["match"]["progress"]["offer"] == {"kind": "card", "cards": cards}
        return again

    await mina.socket.close()
    await offer_shown(site)
    await site.stop()
    site = await serve(db=either_db)  # With other content, which the run must not take on.
    again = await offer_shown(site)

    await again.ok("pick_card", card=cards[2])
    await again.event("MatchEnded", outcome="victory")
    earned = sum(gain["amount"] for gain in await logged(site, mina, room, "RunXpGained"))
    reader = await site.connect(mina)

    async def is_paid():
        hero = await reader.ok("get_hero", heroId=mina.hero_id)
        return hero["xp"] == 500 + (15 * earned + 50) // 100

    await until(is_paid)
    assert earned >= 600
    offers = await logged(site, mina, room, "CardsOffered")
    assert [offer["cards"] for offer in offers] == [cards]


async def test_a_client_gets_the_stage_and_the_cards_and_can_jump(site):
    room, mina = await site.party(1, mode="survivor")
    guest = await site.player()
    assert await guest.refused("join_room", roomId=room["id"], heroId=guest.hero_id) == "ROOM_FULL"
    await mina.ok("start_match", roomId=room["id"])
    assert (await mina.event("RunOpened"))["platforms"][0] == {"left": 0, "right": 3200, "y": 640}
    await mina.send("jump", seq=1)
    assert (await mina.event("Moved", seq=1, vy=-776))["ay"] == 1717
    _, catalog = await site.call("/v1/catalog")
    assert catalog["cards"]["A01"]["name"] == {"en": "Magic Arrow", "ko": "마법 화살"}
