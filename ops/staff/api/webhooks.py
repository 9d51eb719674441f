"""Webhooks."""

from msgspec.structs import asdict

from events.base import Value
from gateway.endpoints import Done
from ops.event_feed.asking import After
from ops.staff.calls import Call
from ops.staff.routing import Routes
from ops.webhooks import managing, views
from ops.webhooks.managing import NewWebhook
from ops.webhooks.views import WebhookView

PATH = "/v1/staff/webhooks"

routes = Routes()


class Webhooks(Value, frozen=True):
    webhooks: list[WebhookView]


class AddedWebhook(WebhookView, frozen=True):
    secret: str
    """Shown only this once."""


class Resumption(Value, frozen=True):
    after: After | None = None


class Skip(Value, frozen=True):
    message_id: str


@routes.get(PATH, role="admin", reply=Webhooks)
async def list_webhooks(call: Call) -> Webhooks:
    """Each webhook, with its backlog and its last error."""
    return Webhooks(await views.listed(call))


@routes.post(PATH, role="admin", body=NewWebhook, reply=AddedWebhook)
async def add(call: Call, new: NewWebhook) -> AddedWebhook:
    """Sends events of these types to an address from now on, or from the cursor `after`."""
    webhook = await managing.add(call, new)
    return AddedWebhook(**asdict(await views.view_of(call, webhook)), secret=webhook.secret)


@routes.post(PATH + "/{name}/pause", role="admin", reply=WebhookView)
async def pause(call: Call) -> WebhookView:
    """Stops sending. Nothing is lost."""
    return await views.view_of(call, await managing.pause(call, call.part("name")))


@routes.post(PATH + "/{name}/resume", role="admin", body=Resumption | None, reply=WebhookView)
async def resume(call: Call, asked: Resumption | None) -> WebhookView:
    """Goes on at once, from where it stopped or from the cursor `after`."""
    after = asked.after if asked else None
    return await views.view_of(call, await managing.resume(call, call.part("name"), after))


@routes.post(PATH + "/{name}/skip", role="admin", body=Skip, reply=WebhookView)
async def skip(call: Call, asked: Skip) -> WebhookView:
    """Gives up the message that keeps failing."""
    return await views.view_of(call, await managing.skip(call, call.part("name"), asked.message_id))


@routes.post(PATH + "/{name}/remove", role="admin", reply=Done)
async def remove(call: Call) -> Done:
    """Removes a webhook for good."""
    await managing.remove(call, call.part("name"))
    return Done()
