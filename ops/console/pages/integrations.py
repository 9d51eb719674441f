"""What other systems get: the event feed, exports and webhooks."""

from aiohttp import web
from msgspec.structs import replace

from events.base import Value
from ops.console.visit import Visit, redirect
from ops.staff.api.events import EventsQuery, events
from ops.staff.api.exports import ExportOrder, export
from ops.staff.api.webhooks import Resumption, Skip
from ops.staff.routing import Routes, Tab
from ops.webhooks import managing, views
from ops.webhooks.managing import NewWebhook, Url
from persistence.event_feed import pages

WEBHOOKS = "/console/webhooks"

routes = Routes()


class WebhookForm(Value, frozen=True):
    name: str
    url: Url
    types: str = ""
    kinds: str = ""


@routes.get("/console/events", role="analyst", tab=Tab(27, "Events", "이벤트"), query=EventsQuery)
async def show_events(visit: Visit, asked: EventsQuery) -> web.Response:
    """It opens near the end of the log, and further back for a filter to find something."""
    back = pages.SCANNED if asked.kind or asked.type else asked.limit
    after = asked.after or str(await visit.database.read(pages.before_last, back))
    page = await events(visit, replace(asked, after=after, wait=0))
    return visit.render("sagwan/events.html", asked=asked, page=page, app=visit.world.app)


@routes.post("/console/events/export", role="admin", body=ExportOrder)
async def export_now(visit: Visit, order: ExportOrder) -> web.Response:
    return visit.render("sagwan/exported.html", order=order, done=await export(visit, order))


@routes.get(WEBHOOKS, role="admin", tab=Tab(65, "Webhooks", "웹훅"))
async def show_webhooks(visit: Visit) -> web.Response:
    webhooks = await views.listed(visit)
    return visit.render("sagwan/webhooks.html", webhooks=webhooks, app=visit.world.app)


@routes.post(WEBHOOKS, role="admin", body=WebhookForm)
async def add(visit: Visit, form: WebhookForm) -> web.Response:
    added = await managing.add(visit, NewWebhook(form.name, form.url, (form.types,), (form.kinds,)))
    return visit.render("sagwan/webhook_added.html", name=added.name, secret=added.secret)


@routes.post(WEBHOOKS + "/{name}/pause", role="admin")
async def pause(visit: Visit) -> web.Response:
    await managing.pause(visit, visit.part("name"))
    return redirect(WEBHOOKS)


@routes.post(WEBHOOKS + "/{name}/resume", role="admin", body=Resumption)
async def resume(visit: Visit, form: Resumption) -> web.Response:
    await managing.resume(visit, visit.part("name"), form.after)
    return redirect(WEBHOOKS)


@routes.post(WEBHOOKS + "/{name}/skip", role="admin", body=Skip)
async def skip(visit: Visit, form: Skip) -> web.Response:
    await managing.skip(visit, visit.part("name"), form.message_id)
    return redirect(WEBHOOKS)


@routes.post(WEBHOOKS + "/{name}/remove", role="admin")
async def remove(visit: Visit) -> web.Response:
    await managing.remove(visit, visit.part("name"))
    return redirect(WEBHOOKS)
