"""Damage, what waits on it, and its repair."""

from aiohttp import web

from events.base import Value
from ops.console.visit import Visit, redirect
from ops.staff.api.letters import LetterOrder, carry_out
from ops.staff.api.recovery import MAX_LISTED, Order, Word, check, repair, workshop_of
from ops.staff.repair import NEEDS_NEWER_RELEASE, Outcome
from ops.staff.routing import Routes, Tab
from persistence.integrity import quarantine
from persistence.mail import parked
from persistence.repair import records

PAGE = "/console/recovery"

routes = Routes()


class RepairForm(Value, frozen=True):
    backup: Word | None = None
    accept_loss: Word | None = None


@routes.get(PAGE, role="support", tab=Tab(50, "Recovery", "복구"))
async def show(visit: Visit) -> web.Response:
    return await _page(visit, None, None)


@routes.post(f"{PAGE}/verify", role="admin")
async def verify(visit: Visit) -> web.Response:
    await check(visit)
    return redirect(PAGE)


@routes.post(f"{PAGE}/repair", role="admin")
async def mend(visit: Visit) -> web.Response:
    form = await visit.form(RepairForm)
    if form.accept_loss is None:
        order = Order(backup=form.backup)
    else:  # The page offers this button only beside the description of what would be lost.
        found = [each for each in workshop_of(visit).findings if each.stream == form.accept_loss]
        order = Order(found, form.backup, (form.accept_loss,))
    return await _page(visit, await repair(visit, order), form.backup)


@routes.post(f"{PAGE}/letters", role="admin")
async def retry_or_drop(visit: Visit) -> web.Response:
    await carry_out(visit, await visit.form(LetterOrder))
    return redirect(PAGE)


async def _page(visit: Visit, outcomes: list[Outcome] | None, backup: str | None) -> web.Response:
    return visit.render(
        "recovery.html",
        workshop=workshop_of(visit),
        outcomes=outcomes,
        backup=backup or "",
        limit=MAX_LISTED,
        needs_newer_release=NEEDS_NEWER_RELEASE,
        held=await visit.database.read(quarantine.held, MAX_LISTED),
        letters=await visit.database.read(records.waiting_letters, MAX_LISTED),
        parked=await visit.database.read(parked.listed, MAX_LISTED),
        past=await visit.database.read(records.past_repairs, MAX_LISTED),
    )
