"""An app's HTTP routes as an OpenAPI document, made from the types that they declare."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import Any, get_args

import msgspec
import structlog
from aiohttp import web

from events.base import Event, Value
from gateway.endpoints import Endpoint, is_optional
from gateway.routes import endpoints_of
from ops.protocol.components import Components, any_of
from ops.protocol.schema import Kind, Schema
from ops.serving import health
from ops.staff import local
from ops.staff.correcting import REWIND, GoBack, kinds_of
from ops.staff.roles import Role, Staff
from ops.staff.routing import Route, all_routes
from rules.features.app import App
from rules.features.feature import Feature

logger = structlog.get_logger()

_DESCRIPTION = (
    "Every route but the console's pages and the files that browsers load. Ignore fields that are "
    "not described here. `Accept-Language` chooses the language of messages and sentences."
)
_ERRORS = {
    400: (
        "BadMessage",
        "`BAD_MESSAGE`; or plain text, for broken HTTP or a line over 8,190 bytes.",
    ),
    401: ("Unauthorized", "`UNAUTHORIZED` or `LOGGED_OUT`: the token or the login does not count."),
    403: ("Forbidden", "`FORBIDDEN` or `BANNED`."),
    404: ("NotFound", "`NOT_FOUND`."),
    409: ("Refused", "Any other code, such as `WRONG_STATE`, `STATE_CHANGED` or a feature's own."),
    413: ("TooLarge", "`BAD_MESSAGE`: the body is too large."),
    429: ("RateLimited", "`RATE_LIMITED`: try again later."),
    503: ("Unavailable", "`UNAVAILABLE`: the outcome is unknown, so send the same request again."),
}
_TOKENS = {
    "staffToken": "From `sagwan staff add`. A route lists the roles of which it needs one.",
    "playerToken": "The `token` that a login gives.",
}


class ErrorReply(Value, frozen=True):
    code: str
    message: str
    """For people, in the language of `Accept-Language`."""


def openapi_document(app: App) -> Schema:
    routes: list[Route | Endpoint] = [route for route in all_routes(app) if not route.in_console]
    routes += [*endpoints_of(app), *health.endpoints, *local.endpoints]
    replies = [_json_reply(route) for route in routes]
    taken = [kind for route in routes for kind in (route.query, route.body) if kind]
    components = _components(app, taken, [*filter(None, replies), ErrorReply])

    paths: defaultdict[str, Schema] = defaultdict(dict)
    for route, reply in zip(routes, replies, strict=True):
        paths[route.path][route.method.lower()] = _operation(route, reply, components)
    error = _json(components.schema(ErrorReply))
    responses = {name: {"description": text, "content": error} for name, text in _ERRORS.values()}
    responses["BadMessage"]["content"] = error | {"text/plain": {}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Sagwan", "version": version("sagwan"), "description": _DESCRIPTION},
        "paths": dict(sorted(paths.items())),
        "components": {
            "securitySchemes": {
                name: {"type": "http", "scheme": "bearer", "description": text}
                for name, text in _TOKENS.items()
            },
            "responses": responses,
            "schemas": components.used_by([paths, error]),
        },
    }


def _components(app: App, taken: list[Kind], given: list[Kind]) -> Components:
    """Adds what depends on the app: its events, and the schemas that `of_app` names."""
    events, corrections = app.codec.forms.values(), _corrections(app.features.values())
    found = Components([*taken, *corrections, GoBack], [*given, *events, Event, app.catalog_type])
    found.define("AppCatalog", found.schema(app.catalog_type))
    found.definition(Event).clear()  # The abstract class stands for any of the app's.
    found.definition(Event).update(any_of(map(found.schema, events)))
    _define_corrections(app, found)
    return found


def _define_corrections(app: App, found: Components) -> None:
    def in_a_job(kind: Kind) -> Schema:
        """A job fills in each listed player."""
        whole = found.definition(kind)
        required = [name for name in whole["required"] if name != "playerId"]
        is_same = required == whole["required"]
        return found.schema(kind) if is_same else whole | {"required": required}

    features = app.features.values()
    rewinds = [f"{REWIND}_{one.name}" for one in features if GoBack in kinds_of(one).values()]
    found.definition(GoBack)["properties"]["kind"]["enum"] += rewinds
    found.define("JobCorrection", any_of(map(in_a_job, _corrections(features))))
    for name, takers in {
        "StreamCorrection": list(features),
        "PlayerCorrection": [one for one in features if one.owner == "player"],
        "CharacterCorrection": [one for one in features if one is app.character],
    }.items():
        found.define(name, any_of(map(found.schema, _corrections(takers))))


def _corrections(features: Iterable[Feature]) -> list[Kind]:
    return list(dict.fromkeys(kind for one in features for kind in kinds_of(one).values()))


def _json_reply(route: Route | Endpoint) -> Kind | None:
    if route.reply in (None, web.WebSocketResponse):
        return None
    try:
        msgspec.inspect.type_info(route.reply)
    except (TypeError, NameError) as error:  # msgspec encodes more than it can describe.
        logger.error("a reply cannot be described", path=route.path, error=str(error))
        return Any
    return route.reply


def _operation(route: Route | Endpoint, reply: Kind | None, components: Components) -> Schema:
    words = re.findall(r"[^\W_]+", route.path.removeprefix("/v1").replace("{", "by "))
    summary, _, more = inspect.cleandoc(route.handler.__doc__ or "").partition("\n\n")
    operation = {
        "operationId": route.method.lower() + "".join(word[0].upper() + word[1:] for word in words),
        "summary": " ".join(summary.split()),
        "description": more,
        "tags": [_tag(route)],
        "parameters": list(_parameters(route, components)),
        "requestBody": _request_body(route, components),
        "responses": _success(route, reply, components) | _errors(route),
    }
    return {key: value for key, value in operation.items() if value} | {"security": _tokens(route)}


def _tag(route: Route | Endpoint) -> str:
    if isinstance(route, Route):
        return "staff"
    return "server" if route in (*health.endpoints, *local.endpoints) else "players"


def _tokens(route: Route | Endpoint) -> list[Schema]:
    if isinstance(route, Endpoint):
        return [{"playerToken": []}] if route.needs_token else []
    roles = (role for role in get_args(Role) if Staff("", frozenset({role})).may(route.role))
    return [{"staffToken": [role]} for role in roles]


def _parameters(route: Route | Endpoint, components: Components) -> Iterator[Schema]:
    for name in re.findall(r"\{(\w+)\}", route.path):
        schema = {"type": "string", "minLength": 1}
        yield {"name": name, "in": "path", "required": True, "schema": schema}
    query = components.definition(route.query) if route.query else {}
    for name, field in query.get("properties", {}).items():
        about = {"description": field["description"]} if "description" in field else {}
        required, schema = name in query["required"], _without_null(field)
        if required and schema.get("type") == "string":  # An empty value counts as left out.
            schema.setdefault("minLength", 1)
        where = {"name": name, "in": "query", "required": required, "allowEmptyValue": not required}
        yield where | about | {"schema": schema}


def _without_null(field: Schema) -> Schema:
    """A query string has no null. The parameter is left out instead."""
    choices = [one for one in field.get("anyOf", ()) if one != {"type": "null"}]
    own = {key: it for key, it in field.items() if key != "anyOf" and it is not None}
    own.pop("description", None)
    return own | (any_of(choices) if choices[1:] else choices[0] if choices else {})


def _request_body(route: Route | Endpoint, components: Components) -> Schema | None:
    if route.body:
        schema = components.schema(route.body)
        return {"required": not is_optional(route.body), "content": _json(schema)}
    declares_nothing = not (route.query or route.reply or route.media)
    return {"content": _json({})} if declares_nothing and route.method == "POST" else None


def _success(route: Route | Endpoint, reply: Kind | None, components: Components) -> Schema:
    if route.reply is web.WebSocketResponse:
        return {"101": {"description": "The connection is now a WebSocket."}}
    content = _json(components.schema(reply)) if reply else {}
    content |= {media: {} for media in route.media}
    if not content:
        return {"2XX": {"description": "The route does not declare it.", "content": {"*/*": {}}}}
    return {"200": {"description": "Done.", "content": content}}


def _errors(route: Route | Endpoint) -> Schema:
    statuses = [status for status in _ERRORS if status != 413 or route.method == "POST"]
    if isinstance(route, Endpoint) and route.errors is not None:
        statuses = list(route.errors)
    return {str(one): {"$ref": f"#/components/responses/{_ERRORS[one][0]}"} for one in statuses}


def _json(schema: Schema) -> Schema:
    return {"application/json": {"schema": schema}}
