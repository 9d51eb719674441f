"""A bug in a feature's fold or view harms no data, and keeps nobody from the rest of the game."""

import asyncio

import pytest
from structlog.testing import capture_logs

from sagwan import App, Command, Event, Feature, Value
from sagwan.testing import Game
from tests.sagwan import shop
from tests.sagwan.test_streams import APP
from tests.support import stores


def broken(*_):
    raise KeyError("oops")


async def test_a_fold_that_raises_is_no_damage_and_ends_with_the_release(
    open_shop, either_db, sagwan, monkeypatch
):
    site = await open_shop(db=either_db)
    mina = await site.player()
    await mina.ok("earn", gold=5)
    await site.stop()
    stream = f"wallet-{mina.id}"

    with monkeypatch.context() as patch, capture_logs() as logs:
        patch.setitem(shop.wallet.folds, shop.GoldChanged, broken)
        site = await open_shop(db=either_db)
        mina = await site.connect(again=mina)
        assert (mina.welcome["views"], len(mina.welcome["heroes"])) == ({stream: None}, 1)
        assert await mina.refused("earn", gold=1) == "QUARANTINED"
        await site.stop()
        [error] = [line for line in logs if line["log_level"] == "error"]
        assert (type(error["exc_info"]), stream in error["error"]) == (KeyError, True)
        repair = ("repair", "--db", either_db, "--accept-loss", "all", *APP)
        said = " ".join((await asyncio.to_thread(sagwan, *repair)).out.split())
        assert "its fold raises KeyError('oops') in broken" in said

    mina = await (await open_shop(db=either_db)).connect(again=mina)
    assert (await mina.ask("earn", gold=1))["wallet"]["gold"] == 6
    assert stores.rows(either_db, "SELECT * FROM quarantine") == []


async def test_a_fold_that_raises_does_not_hide_damage(open_shop, db, sagwan, monkeypatch):
    site = await open_shop()
    mina = await site.connect()
    for _ in "12":
        await mina.ok("earn", gold=5)
    await site.stop()
    stores.spoil(db, f"wallet-{mina.id}", 2)
    monkeypatch.setitem(shop.wallet.folds, shop.GoldChanged, broken)
    verified = await asyncio.to_thread(sagwan, "verify", "--db", db, *APP)
    assert "hash does not match" in " ".join(verified.out.split())


async def test_a_view_that_raises_is_left_out_and_logged(open_shop, monkeypatch):
    site = await open_shop()
    room, mina = await site.party(1)
    monkeypatch.setattr(shop.wallet, "_view", broken)
    monkeypatch.setattr(shop.stakes, "view_of", broken)
    with capture_logs() as logs:
        assert await mina.ask("earn", id="a", gold=5) == {"type": "ack", "id": "a"}
        await mina.ok("start_match", roomId=room["id"])
        mina = await site.connect(again=mina)
        assert "parts" not in await mina.message("game_state_sync")
    assert mina.welcome["views"] == {f"wallet-{mina.id}": None}
    failed = {line["stream"] for line in logs if line["event"] == "a view failed"}
    assert failed == {f"wallet-{mina.id}", f"room-{room['id']}"}


class Purse(Value):
    gold: int = 1


class Raise(Command):
    pass


class Raised(Event):
    pass


def test_a_game_fails_on_a_state_that_does_not_fit_its_type():
    purse = Feature("purse", state=Purse, owner="player")
    purse.command(Raise)(lambda *_: [Raised()])
    purse.event(Raised)(lambda state, _: Purse(state.gold * 1.5))
    with pytest.raises(TypeError, match="a snapshot cannot hold"), Game(App(purse)) as game:
        game.player("Mina").send(Raise())
