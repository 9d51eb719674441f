import pytest


async def test_the_root_leads_to_the_game_which_may_load_nothing_from_elsewhere(site):
    async with site.http.get(site.url) as reply:
        assert (reply.url.path, reply.content_type) == ("/play", "text/html")
        policy = reply.headers["Content-Security-Policy"]
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert policy.startswith("default-src 'none'")
    assert sources == {"'none'", "'self'"}


@pytest.mark.parametrize("path", ["/play/main.js", "/sdk/index.js"])
async def test_a_module_that_the_browser_has_already_is_not_sent_again(site, path):
    async with site.http.get(site.url + path) as reply:
        assert reply.content_type == "text/javascript"
    for tag, status in {reply.headers["ETag"]: 304, '"older"': 200}.items():
        async with site.http.get(site.url + path, headers={"If-None-Match": tag}) as again:
            assert again.status == status


@pytest.mark.parametrize("path", ["/play/missing.js", "/play/render", "/play/..%2Fassets.py"])
async def test_nothing_else_is_served(site, path):
    status, error = await site.call(path)
    assert (status, error["code"]) == (404, "NOT_FOUND")
