"""The village for support and analysts, in Chromium."""

import re

import pytest
from playwright.async_api import expect

from persistence.projector.running import caught_up
from tests.support.browser import IN_BROWSER, PHONE, log_in, look
from tests.support.staff import HOSTILE

pytestmark = IN_BROWSER

WORDS = {
    "en": ("Send mail", "Confirm", "Gold", "Mail", "Peachwood Sword"),
    "ko": ("우편 보내기", "적용", "골드", "우편", "복숭아나무 검"),
}


@pytest.mark.parametrize("language", WORDS)
async def test_support_sends_mail_and_an_analyst_sees_its_gold_come_and_go(
    serve_for_browser, browse, language
):
    send, confirm, tab, source, sink = WORDS[language]
    site = await serve_for_browser()
    mina, page = await site.connect(), await browse(site, locale=language, timezone_id="Asia/Seoul")
    await log_in(page)
    await page.goto(f"/console/players/{mina.id}")
    await page.get_by_role("link", name=f"village-{mina.id}").click()
    await page.get_by_text(send).click()
    form = page.locator("details[open]")
    fields = {"text": HOSTILE, "gold": "900", "expiresAt": "2099-01-01T09:00", "reason": "outage"}
    for name, value in fields.items():
        await form.locator(f"[name={name}]").fill(value)
    await look(page, f"mail-form-{language}")
    await form.get_by_role("button").click()
    await look(page, f"mail-preview-{language}")
    await page.get_by_role("button", name=confirm).click()

    [mail] = (await mina.message("stream_info"))["view"]["mail"]
    assert (mail["text"], mail["expiresAt"]) == (HOSTILE, "2099-01-01T00:00:00Z")
    await mina.ask("claim_mail", mailId=mail["id"])
    await mina.ask("buy_trait", trait="peach_sword")
    await caught_up(site.server.node.world.database)
    await page.get_by_role("navigation").get_by_role("link", name=tab).click()
    await expect(page.locator("#sources li")).to_have_text([re.compile(rf"{source}\s+100%\s+900")])
    await expect(page.locator("#sinks li")).to_contain_text([sink])
    await look(page, f"gold-{language}")
    await page.set_viewport_size(PHONE)
    await look(page, f"gold-phone-{language}")
