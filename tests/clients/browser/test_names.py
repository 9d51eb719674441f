"""Renaming and deleting heroes, and names that would disturb what is around them."""

from playwright.async_api import expect

from tests.support.browser import IN_BROWSER, PHONE, look
from tests.support.staff import correct

pytestmark = IN_BROWSER

FAMILY = "👨\u200d👩\u200d👧"
BACKWARDS, TOWER, WIDE = "\u2069\u202eevil \u2067שרה", "Z" + "\u030d\u200d" * 31, "\ufdfd" * 64


async def test_a_hero_is_renamed_deleted_and_restored(serve_for_browser, gamer):
    site = await serve_for_browser()
    mina = await gamer(site)
    page, roster = mina.page, mina.page.locator(".roster bdi")
    await page.fill("[name=name]", "\u3164")
    await mina.press("Begin")
    await mina.sees("seen.notices.some((text) => text.includes('character that can be seen'))")
    await mina.create()

    async def rename(name):
        await page.fill(".question input", name)
        await mina.confirm()

    await mina.press("Rename")
    await rename("\u200b ")
    await expect(page.locator(".problem")).to_contain_text("character that can be seen")
    await rename(FAMILY)
    await expect(roster).to_have_text([FAMILY])

    await mina.press("Delete hero")
    await expect(page.locator(".question h2")).to_have_text(f"Delete {FAMILY}?")
    await mina.confirm()
    await expect(page.locator(".new-hero")).to_be_visible()
    await correct(site, mina.hero_id, kind="restore_hero")
    await mina.reads("Support has restored your hero.")
    await expect(roster).to_have_text([FAMILY])

    await mina.enter("arena")
    await mina.press("Profile")
    await expect(page.locator(".hero-actions button")).to_have_text(["Rename"])
    await mina.press("Rename")
    await rename("ㅋㅋㅋ")
    await expect(page.locator(".seats bdi, .who bdi")).to_have_text(["ㅋㅋㅋ"] * 2)


async def test_no_name_disturbs_what_is_around_it(serve_for_browser, gamer):
    site = await serve_for_browser()
    mina = await (await gamer(site, viewport=PHONE)).create(name=WIDE)
    page = mina.page
    await look(page, "game-wide-name")
    await mina.enter("arena")
    code = await page.inner_text(".code b")
    guests = [await site.player(name=name) for name in (BACKWARDS, TOWER, WIDE)]
    for guest in guests:
        await guest.ok("join_room", roomId=code, heroId=guest.hero_id)
    await expect(page.locator(".seats bdi").nth(1)).to_have_text("evil שרה")
    await expect(page.locator(".seats bdi").last).to_have_text(WIDE)
    await look(page, "game-odd-names")

    for n, name in enumerate((BACKWARDS, TOWER, WIDE)):
        await page.locator(".seats button").nth(n).click()
        assert await mina.probe("names.js", "keepsItsPlace", ".question bdi")
        await mina.press("Cancel")
        width, height = await mina.probe("names.js", "inkOf", name)
        assert 0 < width <= 130
        assert 0 < height <= 21

    assert (await mina.probe("names.js", "tamed", TOWER)).count("\u030d") == 4
    for name, shown in {"❤️": "❤️", "a\u2028b": "a b", "\u0301a": "◌\u0301a", "\u3164": ""}.items():
        assert await mina.probe("names.js", "tamed", name) == shown
