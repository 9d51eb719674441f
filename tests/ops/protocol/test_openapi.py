"""The OpenAPI document, against the router."""

import json
import re
from functools import cache

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

import guilds
from ops.protocol.openapi import openapi_document
from sagwan import App, Feature, Value
from sagwan.staff import Routes
from tests.ops import studio
from tests.support.wire import ADMIN_TOKEN

FOR_BROWSERS = re.compile(r"/$|/(console|sdk|play)(/|$)")

document_of = cache(openapi_document)


class Left(Value):
    left: int


class Right(Value):
    right: int


routes = Routes()
extras = Feature("extras", state=studio.Purse)
extras.routes(routes)


@routes.post("/v1/staff/echoes/{word}", role="analyst")
async def as_in_the_first_release(call):
    return {call.part("word"): await call.body(Left)}


@routes.get("/v1/staff/either", role="staff", reply=Left | Right)
async def untagged(call):
    return Right(1)


STUDIO = App(*studio.app.features.values(), extras)


def operations(document):
    return {
        (method.upper(), path): operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def fits(document, path, body):
    content = document["paths"][path]["post"]["requestBody"]["content"]
    return Draft202012Validator(document | content["application/json"]["schema"]).is_valid(body)


@pytest.mark.parametrize("app", [guilds.app, STUDIO], ids=["guilds", "without the game"])
async def test_the_document_is_valid_and_has_exactly_the_routes_that_are_served(serve, app):
    site = await serve(app=app)
    status, document = await site.call("/v1/staff/openapi.json", token=ADMIN_TOKEN)
    assert status == 200
    validate(document)
    served = {
        (route.method, route.resource.canonical)
        for route in site.server.app.router.routes()
        if route.method != "HEAD" and not FOR_BROWSERS.match(route.resource.canonical)
    }
    assert set(operations(document)) == served
    for (method, path), operation in operations(document).items():
        async with site.http.request(method, site.url + re.sub("[{}]", "", path)) as reply:
            assert (reply.status == 401) == bool(operation["security"]), path


def test_every_route_of_sagwans_own_says_what_it_does_and_gives():
    for name, operation in operations(document_of(guilds.app)).items():
        assert "summary" in operation, name
        assert "2XX" not in operation["responses"], name


def test_a_route_lists_its_roles_and_parameters():
    found = operations(document_of(guilds.app))
    commits = found["GET", "/v1/staff/matches/{id}/commits"]
    assert commits["security"] == [{"staffToken": ["support"]}, {"staffToken": ["admin"]}]
    assert [(one["name"], one["required"], one["schema"]) for one in commits["parameters"]] == [
        ("id", True, {"type": "string", "minLength": 1}),
        ("after", False, {"type": "integer", "minimum": 1, "exclusiveMaximum": 2**31}),
    ]
    assert found["GET", "/v1/account"]["security"] == [{"playerToken": []}]
    assert "101" in found["GET", "/v1/ws"]["responses"]
    commits_page = document_of(guilds.app)["components"]["schemas"]["CommitsPage"]
    assert commits_page["properties"]["status"]["description"].startswith("After `more`")


def test_each_kind_of_correction_has_its_own_fields():
    game, own = document_of(guilds.app), document_of(STUDIO)
    player, hero = "/v1/staff/players/{id}/previews", "/v1/staff/heroes/{id}/previews"
    assert fits(own, player, {"kind": "top_up", "gold": 5})
    assert not fits(own, player, {"kind": "top_up", "motto": "Hello"})
    assert not fits(game, player, {"kind": "top_up", "gold": 5})
    assert fits(game, player, {"kind": "rewind_village", "toVersion": 1})
    assert not fits(game, player, {"kind": "grant_xp", "xp": 5})
    assert fits(game, hero, {"kind": "grant_xp", "xp": 5})
    assert not fits(game, hero, {"kind": "grant_xp"})


async def test_a_route_that_declares_nothing_works_and_is_listed(serve):
    site = await serve(app=STUDIO)
    assert await site.call("/v1/staff/echoes/a", {"left": 1}, ADMIN_TOKEN) == (
        200,
        {"a": {"left": 1}},
    )
    echo = operations(document_of(STUDIO))["POST", "/v1/staff/echoes/{word}"]
    assert echo["responses"]["2XX"]["content"] == {"*/*": {}}
    assert fits(document_of(STUDIO), "/v1/staff/echoes/{word}", {"left": 1})


def test_the_command_line_prints_the_document_and_warns_beside_it(sagwan):
    run = sagwan("openapi", "--app", f"{__name__}:STUDIO")
    assert json.loads(run.out) == document_of(STUDIO)
    assert "/v1/staff/either" in run.err
