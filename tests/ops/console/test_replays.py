import re

from playwright.async_api import expect
from yarl import URL

from events.boss import DeathExplained
from events.combat import Died
from events.streams import room_id_of
from ops.game.simulation.stage import Plan
from persistence.db.database import Access, Database
from persistence.rooms import recordings
from tests.support.browser import IN_BROWSER, PHONE, log_in, look
from tests.support.damage import tamper
from tests.support.recordings import deadly, match_id_in, record
from tests.support.waiting import until

pytestmark = IN_BROWSER

COLOURS = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}"""


def clock(t):
    return f"{t // 60_000}:{t % 60_000 / 1000:05.2f}"


def first_death(played):
    heroes = [hero.id for hero in played.party]
    events = ((commit, event) for commit in played.commits for event in commit.events)
    return next((c, e.target) for c, e in events if isinstance(e, Died) and e.target in heroes)


async def watching(browse, site, path, **options):
    page = await browse(site, **options)
    await log_in(page)
    await page.goto(path)
    await expect(page.locator("#now")).not_to_be_empty()
    return page


async def test_support_scrubs_to_a_death_under_older_content_and_shares_the_moment(
    db, serve_for_browser, browse, monkeypatch
):
    [played] = record(db, Plan("arena", ("archer", "knight"), 5, "novice", 1, 60), content=deadly())
    death, victim = first_death(played)
    name = next(f"{hero.base_class} bot" for hero in played.party if hero.id == victim)
    monkeypatch.setattr(recordings, "COMMITS_PER_PAGE", 10)
    path = f"/console/matches/{match_id_in(played)}?t=0"
    clipboard = ["clipboard-read", "clipboard-write"]
    page = await watching(browse, await serve_for_browser(), path, permissions=clipboard)
    await expect(page.locator("#outcome")).to_have_text("Defeat")
    await expect(page.locator("#notices")).to_be_empty()
    hero = page.locator("#party button", has_text=name)
    health, now = hero.locator(".mono"), page.locator("#now")

    await page.get_by_role("slider").fill(str(death.t))
    await expect(health).to_have_text(re.compile(r"^0 / "))
    await page.keyboard.press(",")
    await expect(now).to_have_text(clock(death.t - 50))
    await expect(health).to_have_text(re.compile(r"^[1-9]"))

    await page.get_by_label("Speed").select_option("4")
    await page.get_by_label("Deaths only").check()
    await expect(page.locator("#moments li:visible")).to_have_count(2)
    await page.get_by_role("button", name=f"{name}: killed by").click()
    await expect(now).to_have_text(clock(death.t))
    await expect(page.locator("#play")).to_have_text("Play")
    await expect(hero).to_have_attribute("aria-pressed", "true")
    assert await page.locator("canvas").evaluate(COLOURS) > 100

    await page.get_by_text("Copy link").click()
    await expect(page.get_by_role("status")).to_contain_text("Copied")
    await look(page, "replay-arena")
    link = await page.evaluate("navigator.clipboard.readText()")
    assert URL(link).query == {"t": str(death.t), "hero": victim}
    await page.goto(link)
    await expect(now).to_have_text(clock(death.t))
    await expect(health).to_have_text(re.compile(r"^0 / "))


async def test_the_keys_work_after_a_click_on_any_control_and_the_keyboard_reaches_each(
    either_db, serve_on_either, browse
):
    [played] = record(either_db, Plan("arena", ("archer", "knight"), 5, "novice", 1, 12))
    path = f"/console/matches/{match_id_in(played)}?t=0"
    page = await watching(browse, await serve_on_either(), path)
    now, play, speed, box = map(page.locator, ("#now", "#play", "#speed", "#deaths-only"))
    await expect(page.locator("#outcome")).to_be_visible()
    await speed.select_option("0.25")
    await page.evaluate("clicks = 0; addEventListener('click', () => clicks++)")
    clicked = ("#play", "#share", "#party button", "#moments button", "#scrubber", "canvas")

    for control in (*clicked, "#deaths-only", "text=Deaths only", "#speed"):
        await page.locator(control).first.click()
        if control == "#speed":
            await page.keyboard.press("Escape")
        clicks = await page.evaluate("clicks")
        if control in ("#play", "#moments button"):  # These start it.
            await expect(play).to_have_text("Pause")
        else:
            await page.keyboard.press("Space")
            await expect(play).to_have_text("Pause")
        await page.keyboard.press("Space")
        await expect(play).to_have_text("Play")
        for key in ["ArrowLeft"] * 3 + ["ArrowRight", ".", ".", ","]:
            await page.keyboard.press(key)
        await expect(now).to_have_text(clock(5050))
        assert (await page.evaluate("clicks"), await speed.input_value()) == (clicks, "0.25")

    await page.keyboard.press("ArrowDown")
    await expect(speed).to_have_value("0.5")
    await box.click()
    for key in ("Shift+Tab", "Tab", "Space"):
        await page.keyboard.press(key)
    await expect(box).not_to_be_checked()
    await expect(play).to_have_text("Play")
    await play.press("Space")
    await expect(play).to_have_text("Pause")


async def test_a_timeline_entry_opens_a_boss_fight_at_that_moment_in_korean_on_a_phone(
    db, serve_for_browser, browse
):
    [played] = record(db, Plan("boss", ("mage",), 1, "idle", 1, 120))
    death, hero = first_death(played)
    sentence = next(event.ko for event in death.events if isinstance(event, DeathExplained))
    page = await browse(await serve_for_browser(), viewport=PHONE, locale="ko-KR")
    await log_in(page)
    link = page.locator("[data-kind=fall]").get_by_text("다시 보기")

    async def is_in_timeline():
        await page.goto(f"/console/heroes/{hero}?match={match_id_in(played)}")
        return await link.count()

    await until(is_in_timeline)
    await link.click()
    await expect(page.locator("#now")).to_have_text(clock(death.t))
    await expect(page.locator("#moments .death")).to_contain_text(sentence)
    await expect(page.locator("#play")).to_have_text("재생")
    await look(page, "replay-boss-phone")


async def test_a_running_match_grows_as_it_is_watched_and_a_name_stays_text(
    serve_for_browser, browse
):
    site = await serve_for_browser()
    room, player = await site.party(1, base_class="knight", name="<b>미나</b>")
    match_id = (await player.ok("start_match", roomId=room["id"]))["matchId"]
    page = await watching(browse, site, f"/console/matches/{match_id}?t=999999&hero=nobody")
    await expect(page.locator("#outcome")).to_have_text("Still running")
    await expect(page.locator("#party [aria-pressed=true] strong")).to_have_text("<b>미나</b>")

    await player.ok("leave_room", roomId=room["id"])
    await expect(page.locator("#moments")).to_contain_text("<b>미나</b>: left")
    await expect(page.locator("#outcome")).to_have_text("Abandoned")
    await page.get_by_role("slider").press("End")
    await expect(page.locator("#now")).to_have_text(await page.inner_text("#length"))


async def test_a_damaged_match_says_where_it_stops(db, serve_for_browser, browse):
    [played] = record(db, Plan("survivor", ("mage",), 1, "skilled", 1, 6))
    stream = f"room-{room_id_of(match_id_in(played))}"
    with Database(db, Access.WRITE) as database, database.writing() as connection:
        tamper(connection, "DELETE FROM commits WHERE stream = :s AND version = 12", s=stream)
    path = f"/console/matches/{match_id_in(played)}?t=6000"
    page = await watching(browse, await serve_for_browser(), path)
    await expect(page.get_by_role("alert")).to_contain_text(f"{stream} is damaged at version 12")
    await look(page, "replay-survivor-damaged")
