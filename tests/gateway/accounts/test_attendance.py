"""When a connection reads its player's access, and that it misses no change."""

import asyncio

import pytest

from actors.runtime.feed import Feed
from events.account import LoggedOut
from gateway.accounts.attendance import Attendance
from persistence.accounts import access
from tests.support import stores
from tests.support.accounts import by_staff, ends_with, guest, story_of
from tests.support.waiting import until


async def test_a_login_and_a_connection_read_the_access_once_each(site, monkeypatch):
    phone, reads, read = await guest(site), [], access.of
    monkeypatch.setattr(access, "of", lambda *given: reads.append(given) or read(*given))
    wire = await phone.hello()
    await phone.log_in()  # The account takes this after the session's start.
    assert await wire.ok("list_rooms") == []
    assert len(reads) == 2
    assert len(await story_of(site, phone.id)) == 3


async def test_a_lost_revocation_shows_at_the_accounts_next_commit(site, monkeypatch):
    phone, publish = await guest(site), Feed.publish
    wire = await phone.hello()

    def lose_logouts(feed, stream, version, commit):
        if commit is None or LoggedOut not in map(type, commit.events):
            publish(feed, stream, version, commit)

    monkeypatch.setattr(Feed, "publish", lose_logouts)
    await phone.call("auth/logout", {})
    assert await wire.ok("list_rooms") == []
    await phone.log_in()
    assert await ends_with(wire) == "LOGGED_OUT"


@pytest.mark.parametrize("is_damaged", [False, True], ids=["a ban", "an erasure with no commit"])
async def test_a_change_just_after_the_read_still_ends_the_connection(
    serve, db, monkeypatch, is_damaged
):
    phone = await guest(site := await serve())
    if is_damaged:
        await site.stop()
        stores.spoil(db, f"account-{phone.id}", 1)
        site = phone.site = await serve()
    answers, may_go_on, check = [], asyncio.Event(), Attendance.is_turned_away

    async def slow_check(attendance):
        answers.append(answer := await check(attendance))
        await may_go_on.wait()
        return answer

    monkeypatch.setattr(Attendance, "is_turned_away", slow_check)
    wire = await site.open({"playerId": phone.id, "token": phone.token})
    await wire.send("hello", token=phone.token)
    assert await until(lambda: answers) == [False]
    if is_damaged:
        assert await phone.call("account", method="DELETE") == {}
    else:
        await by_staff(site, phone.id, "corrections", kind="ban")
    may_go_on.set()
    assert await ends_with(wire) == ("UNAUTHORIZED" if is_damaged else "BANNED")
