"""Walks every page of the console in Korean, on a phone, and looks for English."""

import re

from yarl import URL

from ops.staff.routing import all_routes
from tests.support.browser import IN_BROWSER, look, opened, send
from tests.support.staff import correct, hire, staff_post
from tests.support.stores import rows, spoil
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN

pytestmark = IN_BROWSER

SAME_IN_KOREAN = {"Sagwan", "English", "XP", "SP", "HP", "ID", "ms", "UTC", "SQL", "SELECT", "JSON"}
SAME_IN_KOREAN |= {"CSV", "Excel", "Parquet", "Ctrl", "Enter", "URL", "HTTP", "admin", "first"}
SAME_IN_KOREAN |= {"start", "now"}  # What is typed as a cursor.
NOT_PAGES = r".*/(export|commits|catalog|results.csv)|/console/static/.*"

# Ids, code and what people typed are marked as such, and are not the console's own words.
_WORDS = """() => {
  const page = document.documentElement.cloneNode(true);
  const marked = "script, noscript, code, kbd, textarea, .written, [translate=no]";
  for (const one of page.querySelectorAll(marked)) one.remove();
  const labels = [...page.querySelectorAll("[aria-label], [placeholder]")];
  const texts = labels.map((one) => one.ariaLabel ?? one.placeholder);
  const walker = document.createTreeWalker(page.querySelector("body"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push(walker.currentNode.data);
  return texts;
}"""


async def test_no_page_has_english_left_in_it(serve_on_either, browse, either_db):
    site = await serve_on_either()
    room, mina = await site.party(1, name="미나", xp=900)
    await mina.ok("start_match", roomId=room["id"])
    sora = await site.player(name="소라", xp=5)
    await hire(site, "김", "support", "analyst")
    await correct(site, sora.hero_id, kind="ban", hours=1, reason="미나를 속임", ticket="17")
    mail = {"kind": "send_mail", "text": "선물", "gold": 5}
    await staff_post(site, f"players/{mina.id}/corrections", reason="점검", **mail)
    await staff_post(site, f"players/{sora.id}/relink", reason="영수증")
    job = await staff_post(site, "jobs", correction=mail, ids=[mina.id, "없음"], reason="점검")
    await until(lambda: rows(either_db, "SELECT 1 FROM jobs WHERE state = 'done'"))
    hook = {"name": "1", "url": f"{site.url}/1", "types": ["HeroDeleted"]}
    assert (await site.call("/v1/staff/webhooks", hook, ADMIN_TOKEN))[0] == 200
    spoil(either_db, f"hero-{sora.hero_id}", 2)
    ids = [mina.id, mina.hero_id, sora.id, sora.hero_id, room["id"], room["code"], job["id"]]
    an_id = rf"([a-z]+-)?({'|'.join(ids)})|\w*[\d_]\w*"
    page = await opened(
        browse, site, "/console/recovery", locale="ko", viewport={"width": 320, "height": 600}
    )
    english = {}

    async def read():
        await look(page, "ko" + re.sub(r"\W", "-", re.sub(an_id, "", URL(page.url).path)))
        for text in await page.evaluate(_WORDS):
            if set(re.findall("[A-Za-z]{2,}", re.sub(an_id, "", text))) - SAME_IN_KOREAN:
                english[text.strip()] = URL(page.url).path

    for button in ("#repair .primary", "[name=acceptLoss]"):
        async with page.expect_navigation():
            await page.click(button)
        await read()
    await page.goto(f"/console/players/{mina.id}")
    await send(page, "[action$=erase]", confirmation=mina.id)
    await read()
    await page.goto(f"/console/heroes/{mina.hero_id}")
    await send(page, ".correction", xp="5", reason="점검", ticket="17")
    await read()

    await page.goto("/console/jobs?kind=grant_xp")
    await send(page, "[action$=previews]", xp="5", jobIds=f"{mina.hero_id}\n없음", reason="점검")
    await read()

    page.expected.add(404)
    links = [
        "/console/없음",
        "/console/heroes?q=미나",
        f"/console/players?q={mina.id}",
        f"/console/heroes/{sora.hero_id}",
    ]
    links += [f"/console/streams/hero-{mina.hero_id}"]
    seen = set()
    for link in links:
        kind = re.sub(an_id, r"\1", URL(link).path), sora.hero_id in link
        if kind not in seen and not re.fullmatch(NOT_PAGES, URL(link).path):
            seen.add(kind)
            await page.goto(link)
            await read()
            links += await page.eval_on_selector_all("a[href]", "all => all.map((one) => one.href)")

    assert not english, "\n".join(f"{path}: {text}" for text, path in english.items())
    paths = {URL(link).path for link in links}
    for route in all_routes():
        if route.in_console and route.method == "GET" and not re.fullmatch(NOT_PAGES, route.path):
            pattern = re.sub(r"\{\w+\}", "[^/]+", route.path)
            assert any(re.fullmatch(pattern, path) for path in paths), route.path
