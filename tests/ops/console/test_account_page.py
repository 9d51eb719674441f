"""Support's job for a player's logins and bans, in Chromium."""

import pytest
from playwright.async_api import expect

from tests.support.accounts import Device, guest
from tests.support.browser import IN_BROWSER, PHONE, WIDE, log_in, look
from tests.support.staff import HOSTILE

pytestmark = IN_BROWSER


@pytest.mark.parametrize(("language", "viewport"), [("en", WIDE), ("ko", PHONE)])
async def test_support_sees_the_logins_relinks_and_bans(
    serve_for_browser, browse, language, viewport
):
    site = await serve_for_browser()
    mina = await guest(site)
    await (await mina.second_device()).hello(platform=HOSTILE[:32], clientVersion="1.2")
    page = await browse(site, locale=language, viewport=viewport)
    await log_in(page)
    await page.goto(f"/console/players/{mina.id}")
    await expect(page.locator("#links tbody tr")).to_have_count(2)
    await expect(page.locator("#history")).to_contain_text(HOSTILE[:32])

    await page.click("#links summary")
    await page.select_option("[name=removeLinks]", "true")
    await page.fill("#links [name=reason]", "showed the receipt")
    await look(page, f"account-{language}")
    await page.click("#links button")
    code = await page.locator("#code").inner_text()
    await look(page, f"relinked-{language}")
    assert (await Device(site).log_in("recover", code=code)).id == mina.id
    assert await mina.hello() == "LOGGED_OUT"

    for hours in ("", "1"):
        await page.goto(f"/console/players/{mina.id}")
        ban = page.locator("#standing details").first
        await ban.locator("summary").click()
        await ban.locator("[name=hours]").fill(hours)
        await ban.locator("[name=reason]").fill("abuse")
        await ban.locator("button").click()
        if not hours:
            async with page.expect_navigation():
                await page.click("button.primary")
    await expect(page.locator("main")).to_contain_text(
        "longer ban" if language == "en" else "더 긴"
    )
    await look(page, f"ban-preview-{language}")
    assert await mina.hello() == "BANNED"
