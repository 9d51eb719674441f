"""Content that is published while the page is open."""

from playwright.async_api import expect

from ops.content.export import export
from tests.support.browser import IN_BROWSER
from tests.support.gamer import CALM
from tests.support.publishing import edit, publish, roll_back
from tests.support.short_content import set_keys

pytestmark = IN_BROWSER


async def test_menus_take_the_new_catalog_and_a_match_keeps_its_own(
    serve_for_browser, gamer, tmp_path
):
    list(export(folder := tmp_path / "content"))
    set_keys(folder / "arena.toml", first_wave_ms=60_000)
    edit(folder / "classes.csv", "Warrior,", "Fighter,")
    edit(folder / "skills.toml", 'en = "Charge"', 'en = "Rush"')
    site = await serve_for_browser(content=CALM)
    mina = await gamer(site)
    await mina.page.check("[value=archer]")
    await mina.page.fill("[name=name]", "Mi")

    await publish(site, folder, "spring")
    await expect(mina.page.locator(".new-hero")).to_contain_text("Fighter")
    await mina.page.keyboard.type("na")
    await expect(mina.page.locator("[name=name]")).to_have_value("Mina")
    await expect(mina.page.locator("[value=archer]")).to_be_checked()
    await mina.create()
    await expect(mina.page.locator(".rank")).to_contain_text("Fighter")
    await mina.play("arena")
    await roll_back(site)
    await mina.load()
    await expect(mina.page.locator(".action.w")).to_contain_text("Rush")
