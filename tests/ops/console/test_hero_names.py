"""Support finds a deleted hero by a former name and restores it, in Chromium."""

import re

from playwright.async_api import expect

from tests.ops.staff.test_names import UNRULY, renamed
from tests.support.browser import IN_BROWSER, PHONE, log_in, look

pytestmark = IN_BROWSER


async def test_support_finds_a_deleted_hero_by_a_former_name(serve_for_browser, browse):
    site = await serve_for_browser()
    mina = await renamed(site, "Mi\u200bna", "﷽" * 64, "מנה 7", UNRULY, "Sora")
    await mina.ok("delete_hero", heroId=mina.hero_id)
    await renamed(site, "\u2069\u202eMina\u2029" + "\u0489" * 50)
    page = await browse(site)
    await log_in(page)

    await page.get_by_role("searchbox").fill("mina")
    await page.keyboard.press("Enter")
    row = page.locator("tbody tr", has_text="Sora")
    await expect(row).to_contain_text(re.compile("Deleted.*Formerly Mi\u200bna"))
    await look(page, "former-name")
    await row.locator("a").first.click()

    await expect(page.locator("#former-names p")).to_have_count(4)
    assert not {"\u202e", "\u2028"} & set(await page.content())
    await look(page, "deleted-hero")
    await page.set_viewport_size(PHONE)
    await look(page, "deleted-hero-phone")
    await page.fill("[name=reason]", "Deleted by a sibling")
    await page.get_by_role("button", name="Preview").click()
    await expect(page.locator("h1")).to_have_text("Restore the hero: Sora")
    await page.get_by_role("button", name="Confirm").click()

    await expect(page.locator(".entry").first).to_contain_text("The hero was restored")
    await expect(page.locator("[value=restore_hero]")).to_have_count(0)
    assert (await mina.message("hero_info", deleted=True))["hero"] is None
    await mina.event("HeroRestored")
