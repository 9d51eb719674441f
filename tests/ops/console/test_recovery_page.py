from playwright.async_api import expect

from tests.support.browser import IN_BROWSER, PHONE, log_in, look
from tests.support.staff import Console, hire
from tests.support.stores import findings, spoil

pytestmark = IN_BROWSER


async def test_an_admin_finds_damage_reads_the_loss_and_accepts_it(serve_for_browser, browse, db):
    site = await serve_for_browser()
    room, _, guest = await site.party(2, xp=100)
    await guest.event("Seated")
    spoil(db, stream := f"hero-{guest.hero_id}", 2)
    page = await browse(site)
    await log_in(page)
    await page.goto("/console/recovery")

    await page.get_by_role("button", name="Verify").click()
    await expect(page.locator("#findings")).to_contain_text(stream)
    await page.get_by_role("button", name="Repair").click()
    await expect(page.locator("#quarantine")).to_contain_text(stream)
    await guest.ok("leave_room", roomId=room["id"])
    await page.get_by_role("button", name="Repair").click()
    await expect(page.locator("#letters")).to_contain_text("ForgetSeat")
    await expect(page.locator("#outcomes")).to_contain_text("would lose versions 2 to 3")
    await look(page, "recovery-loss")

    await page.get_by_role("button", name="Accept this loss").click()
    await page.get_by_role("button", name="Confirm the loss").click()
    await expect(page.locator("#repairs")).to_contain_text("lost versions 2 to 3")
    await expect(page.locator("#quarantine")).to_contain_text("Nothing is in quarantine")
    assert findings(db) == []
    await page.set_viewport_size(PHONE)
    await look(page, "recovery-phone")


async def test_support_may_look_but_not_repair(serve_for_browser):
    site = await serve_for_browser()
    console = Console(site)
    await console.log_in("support", (await hire(site, "support"))["password"])
    page = await console.get("/console/recovery")
    assert "In quarantine" in page.html
    assert "/console/recovery/repair" not in page.html
    assert (await console.post("/console/recovery/repair")).status == 403
