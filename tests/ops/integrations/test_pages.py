from playwright.async_api import expect

from actors.runtime.world import Timings
from tests.ops.integrations.receiver import once, receiving
from tests.support.browser import IN_BROWSER, PHONE, log_in, look
from tests.support.waiting import until

pytestmark = IN_BROWSER


async def test_an_admin_reads_events_and_looks_after_a_webhook(serve_for_browser, browse):
    site = await serve_for_browser(timings=Timings(sweep_s=0.3))
    mina, page = await site.player(xp=700), await browse(site)
    await log_in(page)
    await page.goto("/console/events")
    await expect(page.locator("#commits")).to_contain_text("HeroCreated")
    await look(page, "events")
    await page.fill("[name=type]", "XpGained")
    await page.get_by_role("button", name="From the start").click()
    await expect(page.locator("#commits b")).to_have_text(["XpGained"])
    await page.get_by_role("link", name="Read on").click()
    await expect(page.locator("#commits")).to_contain_text("Nothing more")

    async with receiving() as receiver:
        receiver.answer = lambda *_: 500
        await page.goto("/console/webhooks")
        for field, text in {
            "name": "bot",
            "url": f"{receiver.url}/bot",
            "types": "XpGained",
        }.items():
            await page.fill(f"[name={field}]", text)
        await page.get_by_role("button", name="Add a webhook").click()
        receiver.secrets["bot"] = await page.inner_text("#secret")
        await look(page, "webhook-added")
        for xp in (1, 2):
            await site.grant(mina.hero_id, xp)
        await once(site, "bot", lambda one: one["failures"])
        await page.goto("/console/webhooks")
        await expect(page.locator("#webhook-bot")).to_contain_text("HTTP 500")
        await expect(page.locator("#webhook-bot dd").first).to_have_text("2")
        assert "whsec_" not in await page.content()
        await page.click("summary")
        await look(page, "webhooks")

        korean = await browse(
            site, locale="ko", viewport=PHONE, storage_state=await page.context.storage_state()
        )
        for name in ("events", "webhooks"):
            await korean.goto(f"/console/{name}")
            await look(korean, f"{name}-phone")

        await page.get_by_role("button", name="Pause").click()
        await page.click("summary")
        await page.get_by_role("button", name="Skip this message").click()
        await expect(page.locator("#webhook-bot dd").first).to_have_text("1")
        receiver.answer = lambda *_: 204
        await page.get_by_role("button", name="Resume").click()
        await until(lambda: receiver.amounts() == [2])
        await page.click("summary")
        await page.check("#webhook-bot [type=checkbox]")
        await page.get_by_role("button", name="Remove this webhook").click()
        await expect(page.locator("main")).to_contain_text("No webhook")
