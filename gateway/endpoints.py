"""HTTP routes that say what they take and give. The OpenAPI document is made from these."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from types import NoneType
from typing import Annotated, Any, Literal, TypeVar, get_args

from aiohttp import web
from msgspec import Meta

from events.base import Value
from gateway.http import filled, json_body, json_reply

Handler = Callable[..., Awaitable[object]]
H = TypeVar("H", bound=Handler)

SCHEMAS = "#/components/schemas/"
AppSchema = Literal[
    "AppCatalog", "StreamCorrection", "PlayerCorrection", "CharacterCorrection", "JobCorrection"
]


class Done(Value, frozen=True):
    """A reply with nothing to say."""


def of_app(name: AppSchema) -> Meta:
    """For `Annotated`: the value also fits a schema that depends on the app's features."""
    return Meta(extra_json_schema={"allOf": [{"$ref": SCHEMAS + name}]})


AppCatalog = Annotated[object, of_app("AppCatalog")]


@dataclass(frozen=True)
class Endpoint:
    """A route that needs no staff role. `ops.staff.routing` declares those that do."""

    method: str
    path: str
    handler: Handler
    query: Any = None
    body: Any = None
    reply: Any = None
    """The type of its JSON, or `web.WebSocketResponse`."""
    media: tuple[str, ...] = ()
    """The types of its replies that are not JSON."""
    needs_token: bool = False
    errors: tuple[int, ...] | None = None
    """Their statuses, for a route that cannot give them all."""

    async def answer(self, request: web.Request, *given: object) -> web.StreamResponse:
        """The handler gets what is `given`, the request, and then its query and body."""
        reply = await self.handler(*given, request, *await decoded(request, self.query, self.body))
        return reply if isinstance(reply, web.StreamResponse) else json_reply(reply)


class Endpoints(list[Endpoint]):
    def route(self, method: str, path: str, **options: Any) -> Callable[[H], H]:
        def declare(handler: H) -> H:
            self.append(Endpoint(method, path, handler, **options))
            return handler

        return declare

    def add_to(
        self,
        app: web.Application,
        *given: object,
        answer: Callable[..., Awaitable[web.StreamResponse]] = Endpoint.answer,
    ) -> None:
        """Another `answer` can make the checks that these routes share."""

        async def handle(endpoint: Endpoint, request: web.Request) -> web.StreamResponse:
            return await answer(endpoint, request, *given)

        app.add_routes(web.route(one.method, one.path, partial(handle, one)) for one in self)


def is_optional(body: Any) -> bool:
    return NoneType in get_args(body)


async def decoded(request: web.Request, query: Any, body: Any, *, form: bool = False) -> list[Any]:
    """The query and the body, as far as their types are given."""
    values = [filled(query, request.query)] if query else []
    if body and form:
        values.append(filled(body, await request.post()))
    elif body:
        is_left_out = is_optional(body) and not await request.read()
        values.append(None if is_left_out else await json_body(request, body))
    return values
