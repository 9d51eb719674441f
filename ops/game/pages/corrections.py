"""The two steps of a correction: previewing it, then making it."""

from aiohttp import web
from msgspec import to_builtins
from msgspec.structs import replace
from yarl import URL

from events.hero import hero_stream
from events.times import to_iso
from gateway.game.names import HeroNames
from gateway.http import filled
from ops.console.visit import Visit, redirect
from ops.game import corrections, heroes
from ops.game.corrections import Correction
from ops.staff import tickets
from ops.staff.correcting import REWIND
from ops.staff.credentials import new_token
from ops.staff.routing import Routes

routes = Routes()


class Draft(Correction, frozen=True, kw_only=True):
    id: str = ""


@routes.post("/console/heroes/{id}/previews", role="support")
async def preview(visit: Visit) -> web.Response:
    form = dict(await visit.request.post())
    # The form also sends what was typed for another kind of correction, so drop that.
    if (to := form.pop("to", "")) and str(form.get("kind")).startswith(REWIND):
        form["to"] = to_iso(visit.viewer.moment(str(to), field="to"))
    draft = filled(Draft, form)
    xp = draft.xp if draft.kind.endswith("_xp") else None
    draft = replace(draft, xp=xp, hours=draft.hours if draft.kind == "ban" else None)
    effect = await corrections.preview(visit, visit.part("id"), draft)
    hero = await HeroNames(visit.services).hero_view(
        await heroes.character(visit, visit.part("id"))
    )
    # With its id in the form, a double click or a reload acts once.
    correction = replace(draft, id=new_token(), expected_version=effect.version)
    warnings = await tickets.warnings(visit, hero_stream(hero.id), draft.kind, draft.ticket)
    return visit.render(
        "sagwan/hero_preview.html",
        hero=hero,
        form=to_builtins(correction),
        effect=effect,
        warnings=warnings,
    )


@routes.post("/console/heroes/{id}/corrections", role="support")
async def correct(visit: Visit) -> web.Response:
    hero, _ = await corrections.correct(visit, visit.part("id"), await visit.form(Correction))
    return redirect(str((URL("/console/heroes") / hero.id).with_query(done=hero.version)))
