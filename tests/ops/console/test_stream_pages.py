"""Support's job for a studio's features, in Chromium."""

import pytest
from playwright.async_api import expect

import guilds
from tests.ops import studio
from tests.support.browser import IN_BROWSER, PHONE, log_in, look
from tests.support.staff import HOSTILE, staff_get

pytestmark = IN_BROWSER


async def find(page, player):
    await log_in(page)
    await page.get_by_role("searchbox").fill(player.id)
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name=player.id).click()


@pytest.mark.parametrize("language", ["en", "ko"])
async def test_support_steps_through_a_match_that_nothing_draws(
    serve_for_browser, browse, language
):
    site = await serve_for_browser(app=studio.app)
    mina = await site.connect()
    room = await mina.ok("create_room", mode="hill")
    await mina.ok("start_match", roomId=room["id"])
    await mina.send("walk", x=1, y=1)
    await mina.event("Placed", cell=[0, 0])
    page = await browse(site, locale=language)
    await find(page, mina)
    await look(page, f"player-{language}")
    await page.locator("[data-kind=match] a").first.click()
    await expect(page.locator("[aria-current=step]")).to_contain_text(f"{room['id']}-1")
    cell = page.locator("#state tr", has_text=f"parts.hill.climbers.{mina.id}.cell")
    await expect(cell).to_contain_text("[-3, -3]")
    await page.click("[rel=next]")
    await expect(page.locator(".differences tr", has_text="heading")).to_contain_text("[1, 1]")
    await look(page, f"match-{language}")
    await page.fill("[name=version]", "1")
    await page.keyboard.press("Enter")
    await expect(cell).to_have_count(0)
    await page.goto("/console/live")
    await look(page, f"live-{language}")
    await page.get_by_role("link", name=room["code"]).click()
    await expect(cell).to_contain_text("[-3, -3]")
    await page.set_viewport_size(PHONE)
    await look(page, f"match-phone-{language}")


@pytest.mark.parametrize("language", ["en", "ko"])
async def test_support_takes_a_player_out_of_a_guild(serve_for_browser, browse, language):
    site = await serve_for_browser(app=guilds.app)
    mina, jun = await site.player(), await site.connect()
    guild = (await mina.ask("create_guild", name=HOSTILE))["guild"]
    await jun.ok("join_guild", guildId=guild["id"])
    page = await browse(site, locale=language)
    await find(page, jun)
    await page.get_by_role("link", name=f"guild-{guild['id']}").click()
    await expect(page.locator("#state")).to_contain_text(HOSTILE)
    await page.fill("[name=playerId]", mina.id)
    await page.fill("[name=reason]", HOSTILE)
    await look(page, f"guild-{language}")
    await page.click(".correction button")
    await expect(page.locator(".differences")).to_contain_text("members")
    await look(page, f"guild-preview-{language}")
    await page.dblclick("main button.primary")
    await expect(page.get_by_role("status")).to_be_visible()
    assert len((await staff_get(site, "audit", player=mina.id))["entries"]) == 1
    await page.goto(f"/console/heroes/{mina.hero_id}")
    await page.click("[href$='#history']")
    await expect(page.locator("[data-kind=staff]")).to_contain_text(HOSTILE)
    await look(page, f"guild-player-{language}")


async def test_a_form_is_built_from_a_corrections_fields(serve_for_browser, browse):
    site = await serve_for_browser(app=studio.app)
    mina, page = await site.connect(), await browse(site)
    await find(page, mina)
    await page.get_by_role("link", name=f"purse-{mina.id}").click()
    await page.get_by_text("Top up").click()
    form = page.locator("details[open]")
    for name, value in {"gold": "25", "tags": '["a"]', "reason": "lost"}.items():
        await form.locator(f"[name={name}]").fill(value)
    for name, value in {"source": "outage", "loud": "true"}.items():
        await form.locator(f"[name={name}]").select_option(value)
    await look(page, "purse")
    await form.get_by_role("button").click()
    await page.get_by_role("button", name="Confirm").click()
    await expect(page.locator("#state")).to_contain_text("25")
    [entry] = (await staff_get(site, "audit", player=mina.id))["entries"]
    assert {"gold": 25, "source": "outage", "loud": True}.items() <= entry["details"].items()
    assert entry["details"]["tags"] == ["a"]
