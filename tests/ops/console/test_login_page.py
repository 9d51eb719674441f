from playwright.async_api import expect

from tests.support.browser import IN_BROWSER, log_in, look

pytestmark = IN_BROWSER


async def test_the_admin_token_logs_in_and_the_console_speaks_the_viewers_language(
    serve_for_browser, browse
):
    page = await browse(await serve_for_browser(), locale="ko-KR", timezone_id="Asia/Seoul")
    page.expected.add(401)
    await log_in(page, password="a guess")
    await expect(page.get_by_role("alert")).to_contain_text("올바르지 않습니다")
    await look(page, "login")
    await log_in(page)
    await expect(page.locator("footer")).to_have_text("admin · 시간대: Asia/Seoul")
    await page.get_by_text("English").click()
    await page.get_by_text("Log out").click()
    await expect(page.locator("h1")).to_have_text("Staff console")
