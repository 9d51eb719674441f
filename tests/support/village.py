"""For tests of the village on `sagwan.testing.Game`."""

from itertools import count

import pytest

from sagwan_client import Refused

_ids = count()


def village_of(player):
    return player.send("get_village")["village"]


def correct(game, player, kind, **fields):
    body = {"id": f"case {next(_ids)}", "kind": kind, "reason": "a test"} | fields
    return game.staff(f"/v1/staff/players/{player.id}/corrections", body)


def code_of(call, *arguments, **fields):
    with pytest.raises(Refused) as refused:
        call(*arguments, **fields)
    return refused.value.code


def new_hero(player, **fields):
    return player.send("create_hero", name="Hero", **{"class": "mage"}, **fields)["hero"]["id"]


def seat(mode, host, *guests, **hero):
    room = host.send("create_room", heroId=new_hero(host, **hero), mode=mode)["room"]["id"]
    for guest in guests:
        guest.send("join_room", roomId=room, heroId=new_hero(guest))
    return room


def play_out(game, player, seconds=60):
    """Nobody presses anything, and the first card of each offer is taken. Returns the events."""
    seen = []
    for _ in range(2 * seconds):
        seen += (news := player.events())
        if any(event["type"] == "MatchEnded" for event in news):
            game.advance(0.2)
            return seen + player.events()
        if offers := [event for event in news if event["type"] == "CardsOffered"]:
            player.send("pick_card", card=offers[-1]["cards"][0])
        game.advance(0.5)
    raise AssertionError("the match did not end")


def of_type(events, kind):
    return [event for event in events if event["type"] == kind]
