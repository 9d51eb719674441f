"""The support job from start to end, in Chromium, on a store where bots have played."""

import asyncio
import json
import re
import shutil
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect

from ops.content import builtin
from ops.game.simulation.runs import simulate
from ops.game.simulation.stage import Plan
from tests.support.browser import IN_BROWSER, PHONE, log_in, look
from tests.support.staff import HOSTILE, hire
from tests.support.waiting import PATIENCE_S

pytestmark = IN_BROWSER


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    path = tmp_path_factory.mktemp("played") / "played.db"
    plans = [
        Plan("arena", ("mage", "archer"), 1, "novice", 1, 30),
        Plan("boss", ("sniper",), 15, "idle", 2, 90),
        Plan("survivor", ("knight",), 1, "skilled", 3, 25),
    ]
    simulate(plans, builtin(), str(path), as_json=False)
    return path


@pytest.fixture
def db(played, tmp_path, monkeypatch):
    monkeypatch.setattr("ops.game.heroes.CATCH_UP_S", PATIENCE_S)
    return str(shutil.copy(played, tmp_path))


async def open_hero(page, text):
    await page.goto("/console")
    await page.get_by_role("searchbox").fill(text)
    await page.keyboard.press("Enter")
    await page.locator("tbody a").first.click()
    await page.wait_for_selector(".timeline")


async def preview(page, kind, reason, **fields):
    await page.select_option(".correction select", kind)
    for name, value in {"reason": reason, **fields}.items():
        await page.fill(f".correction [name={name}]", value)
    await page.get_by_role("button", name="Preview").click()


async def test_support_finds_out_what_happened_last_night_and_mends_it(serve_for_browser, browse):
    site = await serve_for_browser()
    page = await browse(site, timezone_id="America/New_York")
    await log_in(page, "kim", (await hire(site, "kim", "support"))["password"])
    await page.goto("/console/heroes?q=BOT")
    await expect(page.locator("tbody tr")).to_have_count(4)
    await look(page, "search")

    await open_hero(page, "SNIP")
    # The bots played just after midnight in UTC, which here is the evening before.
    await page.fill("[name=since]", "2025-12-31")
    await page.fill("[name=until]", "2025-12-31")
    await page.get_by_role("button", name="Filter").click()
    match = page.locator("[data-kind=match]")
    await expect(match).to_contain_text("Played Boss alone: defeat")
    moment = datetime.fromisoformat(await match.locator("time").get_attribute("datetime"))
    await expect(match).to_contain_text(f"{moment.astimezone(ZoneInfo('America/New_York')):%T}")
    await match.get_by_text("The match").click()
    await expect(page.locator("[data-kind=fall]")).to_contain_text("Fell to Norciel")
    await look(page, "match")
    replay = await page.locator("[data-kind=fall]").get_by_text("Watch").get_attribute("href")
    assert re.fullmatch(r"/console/matches/\w+-1\?t=[1-9]\d+&hero=\w+", replay)
    assert (await page.request.get(replay)).ok

    await preview(page, "take_back_xp", "Granted twice", xp="1000", ticket="T-17")
    await expect(page.locator("form.card")).to_contain_text("Advancement to Sniper undone")
    await look(page, "preview")
    await page.get_by_role("button", name="Confirm").dblclick()
    await expect(page.get_by_role("status")).to_be_visible()
    await expect(page.locator("[data-field=xp]")).to_have_text("4,250")
    correction = page.locator("[data-kind=staff]")
    await expect(correction).to_have_count(1)
    await expect(correction.locator("blockquote")).to_have_text("Granted twice kim · ticket T-17")
    await look(page, "hero")

    await correction.get_by_text("The hero then").click()
    await expect(page.locator(".differs").first).to_have_text("ClassSniperArcher")
    await look(page, "compare")
    await page.fill("[name=since]", "2026-01-01T12:00")
    await page.get_by_role("button", name="Compare").click()
    await expect(page.locator("thead")).to_contain_text("2026-01-01 12:00")
    await expect(page.locator(".differs", has_text="XP")).to_have_text("XP5,2504,250")

    await page.goto("/console/account")
    await look(page, "account")
    page.expected.add(403)
    await page.goto("/console/audit")
    await expect(page.get_by_role("alert")).to_have_text("This needs the admin role.")
    await look(page, "forbidden")


async def test_the_timeline_reads_in_korean_on_a_phone(serve_for_browser, browse):
    page = await browse(
        await serve_for_browser(), locale="ko-KR", timezone_id="Asia/Seoul", viewport=PHONE
    )
    await log_in(page)
    await open_hero(page, "knight")
    await page.get_by_text("경기 내용").last.click()
    await expect(page.locator(".timeline")).to_contain_text("카드를 골랐습니다")
    await look(page, "phone-survivor")
    await open_hero(page, "mage")
    await expect(page.locator("[data-kind=match]")).to_contain_text("아레나 2인 경기")
    await expect(page.locator(".timeline")).to_contain_text("XP를 얻었습니다")
    await look(page, "phone-hero")
    code = (await page.get_by_text("방에 들어갔습니다").inner_text()).split()[0]
    await page.goto(f"/console/heroes?q={code.lower()}")
    await expect(page.get_by_text("이 방에 참가")).to_have_count(2)
    await look(page, "phone-search")


async def test_markup_sql_and_formulas_stay_text_until_they_are_erased(serve_for_browser, browse):
    site = await serve_for_browser()
    player = await site.player(name=HOSTILE)
    await player.socket.close()
    page = await browse(site, color_scheme="dark")
    await log_in(page)

    async def shows_as_text(selector):
        await expect(page.locator(selector).first).to_contain_text(HOSTILE)
        await expect(page.locator("main img")).to_have_count(0)

    await open_hero(page, HOSTILE)
    await shows_as_text("h1")
    await expect(page).to_have_title(f"{HOSTILE} · Sagwan")
    await preview(page, "ban", HOSTILE, hours="24", ticket=HOSTILE)
    await shows_as_text(".written")
    await page.get_by_role("button", name="Confirm").click()
    await page.wait_for_selector(".timeline")
    await shows_as_text(".written")
    await expect(page.locator(".badge.bad")).to_contain_text("Banned until")
    await look(page, "banned")
    await page.get_by_text("See another moment").click()
    await shows_as_text("h1")
    await page.goto("/console/audit")
    await shows_as_text(".written")
    await look(page, "audit")

    await page.goto(f"/console/players/{player.id}")
    await shows_as_text("tbody a")
    await look(page, "player")
    async with page.expect_download() as download:
        await page.get_by_text("Download").click()
    exported = await asyncio.to_thread((await (await download.value).path()).read_text, "utf-8")
    texts = [json.loads(line).get("text", {}).get("text") for line in exported.splitlines()]
    assert texts.count(HOSTILE) == 5  # A ban's reason and ticket are in two streams.
    await page.fill("[name=confirmation]", player.id)
    await page.get_by_role("button", name="Erase for good").click()
    await expect(page.locator("tbody a").first).to_have_text("(erased)")
    for path in ("/console/audit", f"/console/heroes/{player.hero_id}"):
        await page.goto(path)
        await expect(page.locator("main")).not_to_contain_text("DROP")
