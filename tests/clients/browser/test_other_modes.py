"""The game, served by an app that also has a mode of its own."""

from playwright.async_api import expect

import hill
from sagwan import App
from sagwan.game import FEATURES
from tests.support.browser import IN_BROWSER

pytestmark = IN_BROWSER


async def test_a_room_of_another_mode_is_not_listed_and_can_be_left(serve_for_browser, gamer):
    site = await serve_for_browser(app=App(*FEATURES, hill.hill))
    host = await site.connect()
    room = await host.ok("create_room", mode="hill")
    await site.party(1)
    mina = await (await gamer(site)).create()
    await expect(mina.page.locator(".rooms li b")).to_have_text(["Arena"])

    await mina.page.fill("[name=code]", room["code"])
    await mina.press("Join", within=".rooms form")
    await expect(mina.page.locator(".lobby")).to_contain_text("cannot be played on this page")
    await host.ok("start_match", roomId=room["id"])
    await expect(mina.page.locator("#bar").get_by_label("Leave")).to_be_visible()
    await expect(mina.page.locator("#fight")).to_be_hidden()

    await mina.press("Leave", within=".lobby")
    await expect(mina.page.locator(".modes")).to_be_visible()
