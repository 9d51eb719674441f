"""The bad night, in a browser."""

import time
from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.async_api import expect

from tests.support.browser import IN_BROWSER, PHONE, log_in, look
from tests.support.staff import staff_get
from tests.support.waiting import until

pytestmark = IN_BROWSER

SEOUL = "Asia/Seoul"


async def next_second():
    """As a picker in Seoul takes it, once it has come."""
    second = int(time.time()) + 1
    await until(lambda: time.time() > second + 0.001)
    return f"{datetime.fromtimestamp(second, ZoneInfo(SEOUL)):%Y-%m-%dT%H:%M:%S}".removesuffix(
        ":00"
    )


async def choose(page, kind, **typed):
    await page.goto("/console/jobs")
    await page.select_option("select[name=kind]", kind)
    await page.click("form.row button")
    for name, text in ({"reason": "The bad night"} | typed).items():
        await page.fill(f"#new-job [name={name}]", text)


async def test_support_rewinds_many_then_one_and_mails_an_apology(serve_for_browser, browse):
    site = await serve_for_browser()
    mina, jun = await site.player(), await site.player()
    then = await next_second()
    for player in (mina, jun):
        await site.grant(player.hero_id, 9000)
    paid = await next_second()
    page = await browse(site, timezone_id=SEOUL)
    await log_in(page)

    listed = f"{mina.hero_id}\n<img src=x>\n{jun.id}\n{mina.hero_id}"
    await choose(page, "rewind", to=then, jobIds=listed, jobQuery="SELECT 1")
    await page.click("#new-job button")
    await expect(page.locator("#problem")).to_contain_text("in one way")
    await page.fill("[name=jobQuery]", "")
    await look(page, "jobs-form")
    await page.click("#new-job button")
    await expect(page.locator("[data-count]")).to_have_text(["4", "2", "1", "1"])
    await expect(page.locator("#results")).to_contain_text("<img src=x>")
    await expect(page.locator("#samples")).to_contain_text("(-9,000)")
    await look(page, "jobs-preview")
    await page.click("button.danger")
    await expect(page.locator("[data-state=done]")).to_be_visible()
    await expect(page.locator("[data-count]")).to_have_text(["4", "2", "1", "1"])
    await look(page, "jobs-done")
    await mina.event("HeroRewound", xp=0, level=1)

    await page.goto(f"/console/heroes/{jun.hero_id}")
    await page.select_option(".correction [name=kind]", "rewind")
    await page.fill(".correction [name=to]", paid)
    await page.fill(".correction [name=reason]", "His was earned")
    await page.click(".correction button")
    await look(page, "rewind-preview")
    await page.click("button.danger")
    await expect(page.locator("[data-field=xp]")).to_have_text("9,000")

    phone = await browse(site, viewport=PHONE, locale="ko")
    await log_in(phone)
    await choose(phone, "send_mail", text="죄송합니다", gold="50")
    table = f"이름,hero_id\n미나,{mina.hero_id}\n준,{jun.hero_id}\n".encode("cp949")
    file = {"name": "heroes.csv", "mimeType": "text/csv", "buffer": table}
    await phone.set_input_files("[name=jobFile]", file)
    await look(phone, "jobs-form-ko")
    await phone.click("#new-job button")
    await expect(phone.locator("[data-count=corrected]")).to_have_text("2")
    await look(phone, "jobs-preview-ko")
    await phone.click("button.danger")
    await expect(phone.locator("[data-state=done]")).to_be_visible()
    await look(phone, "jobs-done-ko")
    [mail] = (await staff_get(site, f"streams/village-{jun.id}"))["state"]["mail"]
    assert (mail["text"], mail["gold"]) == ("죄송합니다", 50)
