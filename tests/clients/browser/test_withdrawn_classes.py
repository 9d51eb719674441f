"""Heroes whose class was taken out of the content."""

import pytest
from playwright.async_api import expect
from yarl import URL

from tests.support.browser import IN_BROWSER, WIDE, log_in, look
from tests.support.gamer import CALM
from tests.support.waiting import until
from tests.support.withdrawn import without

pytestmark = IN_BROWSER

LEVEL_40 = 39_000


@pytest.mark.parametrize(
    ("base", "path", "rank"),
    [
        ("archer", None, "Lv. 40 archer"),
        ("mage", "healer", "Lv. 40 healer ★"),
    ],
)
async def test_a_hero_is_shown_as_the_class_that_it_has_in_play_and_in_the_replay(
    serve_for_browser, gamer, base, path, rank
):
    site = await serve_for_browser(content=CALM)
    mina = await (await gamer(site, viewport=WIDE)).create(base)
    page = mina.page
    await site.grant(mina.hero_id, LEVEL_40)
    if path:
        await mina.choose(path)
        await mina.confirm()
    await expect(page.locator(".rank")).to_contain_text(rank.title())
    await page.goto("about:blank")
    await site.stop()

    site = await serve_for_browser(content=without(CALM, path or base), port=URL(site.url).port)
    await mina.load()
    await expect(page.locator(".rank")).to_have_text(rank)
    await expect(page.locator(".hero-profile")).to_contain_text("no longer in the game")
    await expect(page.locator(".advance, .badge")).to_have_count(0)
    await look(page, f"game-withdrawn-{base}")

    await mina.probe("figures.js", "watch")
    await mina.play("arena")
    assert await mina.sees("figures.size && [...figures]") == [path or base]
    await expect(page.locator(".action.dodge")).to_be_visible()
    await look(page, f"game-withdrawn-{base}-arena")
    match_id = await mina.sees("seen.view.match.id")
    await page.goto("about:blank")

    await log_in(page)
    await page.goto(f"/console/matches/{match_id}")
    await expect(page.locator("#party")).to_contain_text(path or base)
    await mina.probe("figures.js", "watch")
    await page.set_viewport_size({"width": 1000, "height": 700})  # Draws a paused replay again.
    assert await until(lambda: page.evaluate("figures.size && [...figures]")) == [path or base]
    await look(page, f"replay-withdrawn-{base}")


async def test_an_unknown_class_or_boss_does_not_pass_for_another(serve_for_browser, gamer):
    mina = await gamer(await serve_for_browser())
    assert await mina.probe("figures.js", "lookalikes", "ninja") == []
    assert await mina.probe("figures.js", "namesOfBoss", "yeti") == {
        "boss": {"en": "yeti", "ko": "yeti"}
    }
