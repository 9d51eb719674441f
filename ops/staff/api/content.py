"""Content while the game runs: what is live, publishing, and rolling back."""

from typing import Annotated

from msgspec import Meta

from events.base import Value
from gateway.http import Refused
from ops.content import BadContent, publishing
from ops.content.publishing import ContentEffect, ContentHistory, Hash, Order
from ops.content.uploads import MAX_BODY_BYTES
from ops.staff.calls import Call
from ops.staff.correcting import Reason, Ticket
from ops.staff.routing import Routes
from rules.refusal import refusal

routes = Routes()


class OlderReleases(Value, frozen=True):
    before: Annotated[int, Meta(ge=1, lt=2**31)] | None = None


class ContentOrder(Value, frozen=True, kw_only=True):
    dry_run: bool = False
    expected_version: Hash | None = None
    """The version that a dry run showed as `before`."""
    reason: Reason | None = None
    ticket: Ticket | None = None

    @property
    def order(self) -> Order:
        return Order(not self.dry_run, self.expected_version, self.reason, self.ticket)


class PublishContent(ContentOrder, frozen=True):
    name: str
    files: Annotated[dict[str, bytes], Meta(max_length=1000)]
    """By name, each in base64."""


class RollBackContent(ContentOrder, frozen=True):
    to: str | None = None


@routes.get("/v1/staff/content", role="staff", query=OlderReleases, reply=ContentHistory)
async def versions(call: Call, page: OlderReleases) -> ContentHistory:
    """The live content, and each time that it has changed, newest first."""
    return await call.database.read(publishing.history, call.world.content.version, page.before)


@routes.post(
    "/v1/staff/content/publish",
    role="admin",
    body=PublishContent,
    reply=ContentEffect,
    max_bytes=MAX_BODY_BYTES,
)
async def publish(call: Call, body: PublishContent) -> ContentEffect:
    """Checks a folder of content, and puts it live on every node."""
    try:
        return await publishing.publish(call, body.name, body.files, body.order)
    except BadContent as error:
        reason = refusal("BAD_MESSAGE", "Nothing was published, since {problem}", problem=error)
        raise Refused(reason) from None


@routes.post("/v1/staff/content/rollback", role="admin", body=RollBackContent, reply=ContentEffect)
async def rollback(call: Call, body: RollBackContent) -> ContentEffect:
    """Goes back to the content before the live one, or to the one named in `to`."""
    return await publishing.roll_back(call, body.to, body.order)
