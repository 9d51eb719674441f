"""Private rooms, kicks, and matches that start by themselves."""

from playwright.async_api import expect

from actors.runtime.world import Timings
from tests.support.browser import IN_BROWSER, look
from tests.support.gamer import CALM, TOUCH

pytestmark = IN_BROWSER


async def test_the_host_of_a_private_room_kicks_in_the_lobby_and_in_mid_match(
    serve_for_browser, gamer
):
    site = await serve_for_browser(content=CALM)
    mina = await (await gamer(site)).create()
    joon = await (await gamer(site, **TOUCH)).create("mage", "Joon")
    sora = await site.player(name="Sora")
    await mina.press("New room", "[aria-label=Arena]")
    await mina.page.click("[name=privateRoom]")
    await expect(mina.page.locator(".private")).to_contain_text("Private room")
    assert await sora.ok("list_rooms") == []

    code = await mina.page.inner_text(".code b")
    await sora.ok("join_room", roomId=code, heroId=sora.hero_id)
    await joon.page.fill("[name=code]", code)
    await joon.press("입장", ".rooms form")
    await expect(joon.page.locator(".private")).to_contain_text("비공개 방")
    await expect(joon.page.locator(".seats button, .soon")).to_have_count(0)
    await look(joon.page, "game-private-phone")

    await mina.press("Kick Joon")
    await expect(mina.page.locator(".question h2")).to_have_text("Kick Joon?")
    await mina.confirm()
    await expect(joon.page.locator(".question h2")).to_have_text("방장이 방에서 내보냈습니다.")
    await joon.press("닫기")
    await expect(joon.page.locator(".modes")).to_be_visible()

    await mina.press("Start")
    await mina.sees("seen.hero")
    await mina.press("Profile")
    await mina.press("Kick Sora")
    await mina.confirm()
    await sora.message("error", code="KICKED")
    await expect(mina.page.locator(".profile .rows")).to_have_count(0)


async def test_a_lobby_says_that_it_starts_by_itself_while_a_quick_joiner_is_in_it(
    serve_for_browser, gamer
):
    site = await serve_for_browser()
    mina = await (await gamer(site)).create()
    await mina.press("New room", "[aria-label=Arena]")
    await mina.page.click("[name=publicRoom]")
    await expect(mina.page.locator(".seats bdi")).to_have_count(1)
    await expect(mina.page.locator(".private, .soon")).to_have_count(0)

    joon = await site.player(name="Joon")
    room = await joon.ok("quick_join", heroId=joon.hero_id, mode="arena")
    await expect(mina.page.locator(".soon")).to_contain_text("starts by itself within a minute")
    await joon.ok("leave_room", roomId=room["id"])
    await expect(mina.page.locator(".soon")).to_have_count(0)


async def test_a_match_that_starts_by_itself_can_be_played(serve_for_browser, gamer):
    site = await serve_for_browser(content=CALM, timings=Timings(quick_wait_s=0.3))
    mina = await (await gamer(site)).create()

    await mina.press("Play", "[aria-label=Arena]")

    await mina.sees("seen.hero")
    await expect(mina.page.locator(".lobby")).to_have_count(0)
    await mina.page.keyboard.down("w")
    await mina.sees("seen.hero.motion.vy < 0")
