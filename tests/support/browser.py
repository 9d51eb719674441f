"""One Chromium for the whole run, and pages that fail their test on any error.

Playwright's objects belong to the loop that made them, so a test with a browser runs on the
session's loop, and so must its servers: give its module `pytestmark = IN_BROWSER`, and start them
with `serve_for_browser`.
"""

import os
import shutil
from contextlib import AsyncExitStack
from pathlib import Path
from urllib.parse import quote

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect
from yarl import URL

from tests.support.programs import missing
from tests.support.servers import starter
from tests.support.staff import Console
from tests.support.waiting import PATIENCE_S
from tests.support.wire import ADMIN_TOKEN

IN_BROWSER = pytest.mark.asyncio(loop_scope="session")
WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 800}

_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The first is the same engine without the browser's own windows, at half the cost."""
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


def find_chromium(*, headless=True):
    return next(filter(None, map(shutil.which, _PROGRAMS[0 if headless else 1 :])), None)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    if (path := find_chromium()) is None:
        missing("these tests need `chromium` on PATH")
    expect.set_options(timeout=PATIENCE_S * 1000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="session")
async def serve_for_browser(db):
    """As `serve`, on the browser's loop."""
    async with AsyncExitStack() as everything:
        yield starter(everything, db)


@pytest_asyncio.fixture(loop_scope="session")
async def serve_on_either(either_db):
    """As `serve_for_browser`, once on each database. Name it before `browse`, to outlast it."""
    async with AsyncExitStack() as everything:
        yield starter(everything, either_db)


@pytest_asyncio.fixture(loop_scope="session")
async def browse(chromium, serve_for_browser):
    """`await browse(site)` is a page in a new profile, with any of Playwright's context options.

    A test that means to get an error status, which Chromium logs, adds it to `page.expected`.
    One that means to lose its connection adds words of that message.
    """
    problems, contexts = [], []

    async def open_page(site, **options):
        context = await chromium.new_context(**{"base_url": site.url, "viewport": WIDE} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_S * 1000)
        page = await context.new_page()
        page.expected = set()

        def on_message(message):
            words = (
                each if isinstance(each, str) else f"status of {each}" for each in page.expected
            )
            meant = any(each in message.text for each in words)
            if message.type == "error" and not meant:
                problems.append(f"{message.text} at {message.location['url']}")

        def on_request(request):
            url = URL(request.url)
            if url.scheme not in ("data", "blob") and url.origin() != URL(site.url).origin():
                problems.append(f"a request to {url}")

        context.on("console", on_message)
        context.on("request", on_request)
        context.on("weberror", lambda error: problems.append(str(error.error)))
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert problems == []


async def log_in(page, name="", password=ADMIN_TOKEN):
    await page.goto("/console")
    await page.fill("[name=name]", name)
    await page.fill("[name=password]", password)
    async with page.expect_navigation():
        await page.click("main button")


async def opened(browse, site, path, **options):
    """A page that is logged in as the admin already, which saves three loads."""
    page, console = await browse(site, **options), Console(site)
    await console.log_in()
    cookies = console.cookies | {"sagwan_zone": quote(options.get("timezone_id", "UTC"), safe="")}
    where = {"domain": URL(site.url).host, "path": "/console"}
    await page.context.add_cookies([{"name": k, "value": v} | where for k, v in cookies.items()])
    await page.goto(path)
    return page


async def send(page, form, **fields):
    for name, value in fields.items():
        await page.locator(f"{form} [name={name}]").fill(value)
    async with page.expect_navigation():
        await page.locator(f"{form} button").last.click()


async def confirm(page):
    async with page.expect_navigation():
        await page.click("main button.primary")


async def look(page, name):
    """Checks that the page fits its window. SAGWAN_SCREENSHOTS names a folder for its picture."""
    await page.wait_for_load_state()
    if folder := os.environ.get("SAGWAN_SCREENSHOTS"):
        await page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
