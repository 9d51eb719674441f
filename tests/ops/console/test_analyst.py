"""An analyst's job, in Chromium, on what bots have played."""

import re
from pathlib import Path

from playwright.async_api import expect

from events.boss import DeathExplained
from persistence.db.database import Access, Database
from persistence.projector.running import caught_up
from tests.support.browser import IN_BROWSER, PHONE, log_in, look
from tests.support.projections import EVERY_MODE, filled, recorded
from tests.support.staff import correct, hire
from tests.support.wire import ADMIN_TOKEN

pytestmark = IN_BROWSER


async def as_analyst(site, browse, **options):
    page = await browse(site, **options)
    await log_in(page, "analyst", (await hire(site, "analyst"))["password"])
    return page


async def test_an_analyst_reads_the_dashboards_cuts_them_and_takes_one_further(
    db, serve_for_browser, browse
):
    rows, plays = recorded(EVERY_MODE)
    with Database(db, Access.WRITE) as database:
        await filled(database, rows)
    page = await as_analyst(await serve_for_browser(), browse)
    await page.get_by_role("link", name="Dashboards").click()
    await expect(page.locator("#totals dd").nth(1)).to_have_text("5")
    await expect(page.locator("#funnel li", has_text="Level 15")).to_contain_text("62%")
    await expect(page.locator("#classes li", has_text="Archer")).to_contain_text("Sniper 2")
    await expect(page.locator("#wins tr", has_text="Archmage")).to_contain_text("100% / 1")
    await expect(page.locator("#retention tbody tr")).to_contain_text("0% / 8")
    events = [event for play in plays for commit in play.commits for event in commit.events]
    deaths = await page.locator("#deaths .note").all_inner_texts()
    assert sum(map(int, deaths)) == sum(isinstance(event, DeathExplained) for event in events)
    for chart in ("#players", "#cards"):
        assert await page.locator(f"{chart} svg").first.evaluate("svg => svg.getBBox().height") > 10
    await look(page, "dashboards")

    await page.get_by_label("Party size").select_option("2")
    await page.get_by_label("Staff grants").check()
    await page.get_by_role("button", name="Apply").click()
    await expect(page.locator("#totals dd").nth(1)).to_have_text("1")
    await expect(page.locator("#deaths")).to_contain_text("No play fits")

    await page.locator("#funnel").get_by_role("link", name="SQL").click()
    await page.get_by_role("button", name="Run").click()
    await expect(page.locator("#answer td").first).to_have_text("3")
    await page.get_by_text("plays", exact=True).click()
    await look(page, "query")

    await page.set_viewport_size(PHONE)
    await page.get_by_text("한국어").click()
    await expect(page.locator("h1")).to_have_text("쿼리")
    await look(page, "query-phone")
    await page.goto("/console/dashboards")
    await look(page, "dashboards-phone")
    await page.goto("/console/dashboards?noBots=1")
    await expect(page.locator("main .empty")).to_have_count(8)


async def test_imports_and_staff_make_no_daily_player_and_each_total_says_what_it_counts(
    serve_on_either, browse
):
    site = await serve_on_either()
    saved = [{"id": f"old-{n}", "name": "Old", "class": "mage", "level": n} for n in (1, 30)]
    await site.call("/v1/staff/imports", {"heroes": saved}, ADMIN_TOKEN)
    for fields in ({"kind": "grant_xp", "xp": 500}, {"kind": "rewind", "toVersion": 1}):
        assert "hero" in await correct(site, "old-1", **fields)
    await site.player()
    await caught_up(site.server.node.world.database)

    page = await as_analyst(site, browse)
    await page.goto("/console/dashboards")
    today = page.locator("#players [role=img]")
    await expect(today).to_have_attribute("aria-label", re.compile(": 1 player, 1 new$"))
    await expect(page.locator("#funnel li", has_text="Created").locator(".note")).to_have_text("1")
    await expect(page.locator("#players")).to_contain_text("Imports, staff actions")
    told = {
        "dashboards": ("matches that began in the period", "기간 안에 시작"),
        "gold": ("every change of gold", "모든 골드 변동"),
    }
    for name, (english, _) in told.items():
        await page.goto(f"/console/{name}")
        await expect(page.locator("#totals")).to_contain_text(english)
        await look(page, f"totals-{name}")
    page = await browse(site, viewport=PHONE, locale="ko-KR")
    await log_in(page)
    for name, (_, korean) in told.items():
        await page.goto(f"/console/{name}")
        await expect(page.locator("#totals")).to_contain_text(korean)
        await look(page, f"totals-{name}-phone")


async def test_an_analyst_runs_sql_is_refused_private_data_and_downloads_for_excel(
    serve_for_browser, browse
):
    page = await as_analyst(await serve_for_browser(), browse)
    page.expected.add(400)
    await page.goto("/console/query")
    await page.fill("[name=sql]", "SELECT text FROM personal")
    await page.keyboard.press("Control+Enter")
    await expect(page.get_by_role("alert")).to_contain_text("personal is not a projection")

    markup = "</textarea><img src=x>민아"
    sql = f"""SELECT '{markup}' AS "<b>", '=1+1' AS formula"""
    await page.fill("[name=sql]", sql)
    await page.get_by_role("button", name="Run").click()
    await expect(page.locator("#answer th, #answer td")).to_have_text(
        ["<b>", "formula", markup, "=1+1"]
    )
    await expect(page.locator("[name=sql]")).to_have_value(sql)
    async with page.expect_download() as download:
        await page.get_by_role("button", name="CSV for Excel").click()
    saved = Path(await (await download.value).path()).read_bytes()  # noqa: ASYNC240
    assert saved == f"\ufeff<b>,formula\r\n{markup},'=1+1\r\n".encode()


async def test_the_live_rooms_follow_play_without_a_reload_and_show_no_names(
    serve_for_browser, browse
):
    site = await serve_for_browser()
    page = await as_analyst(site, browse)
    await page.get_by_role("link", name="Live rooms").click()
    await expect(page.locator("#live")).to_contain_text("No room is open")
    lobby, waiting = await site.party(1, mode="survivor", base_class="mage")
    room, host, guest = await site.party(2, name="Secret")
    await host.ok("start_match", roomId=room["id"])
    await guest.socket.close()
    row = page.locator("tr", has_text=room["code"])
    await expect(row).to_contain_text("away", timeout=30_000)
    await expect(row).to_contain_text("playing")
    assert "Secret" not in await page.content()
    await look(page, "live-rooms")
    await waiting.ok("leave_room", roomId=lobby["id"])
    await expect(page.locator("#live")).not_to_contain_text(lobby["code"], timeout=30_000)
