"""Correcting many players at once: the form, its preview, and each job's progress."""

import asyncio

import msgspec
from aiohttp import web

from events.base import Value, name_of
from gateway.http import Refused
from gateway.inbound import Id, bad_message, explain
from ops.analytics.queries import Sql
from ops.console import forms
from ops.console.problems import Invalid
from ops.console.visit import Visit, redirect
from ops.files.text import Unreadable
from ops.jobs import actions, control, previews, views
from ops.jobs.control import JobRequest
from ops.jobs.lists import ids_in
from ops.jobs.previews import MAX_BODY_BYTES, JobProposal
from ops.jobs.views import WhichResults
from ops.staff.api.jobs import download
from ops.staff.api.streams import Older
from ops.staff.correcting import GoBack, Reason, Ticket
from ops.staff.credentials import new_token
from ops.staff.routing import Routes, Tab
from rules.refusal import refusal

PAGE = "/console/jobs"
RESULTS_SHOWN = 100

CHOOSE_ONE_WAY = refusal("BAD_MESSAGE", "Choose the players in one way: a list, a file or a query.")

routes = Routes()


class Choice(Older, frozen=True):
    kind: Id | None = None


class Draft(Value, frozen=True, kw_only=True):
    """The correction's own fields are in the same form, so these keep clear of their names."""

    kind: Id
    reason: Reason
    ticket: Ticket | None = None
    job_ids: str = ""
    job_query: Sql = ""


class Confirmation(Value, frozen=True):
    id: Id
    job: str
    """As JSON, with the ids that the preview found."""


@routes.get(PAGE, role="support", tab=Tab(12, "Bulk", "일괄 처리"), query=Choice)
async def choose(visit: Visit, choice: Choice) -> web.Response:
    app = visit.world.app
    action = actions.blank_action(app, choice.kind) if choice.kind else None
    fields = forms.fields_of(action.shape) if action else []
    left_out = "playerId" if action and action.names_each_player else None
    return visit.render(
        "sagwan/jobs.html",
        kinds=actions.kinds_of(app),
        kind=choice.kind,
        fields=[field for field in fields if field.name != left_out],
        is_rewind=action and action.shape is GoBack,
        columns=action.id_columns if action else [],
        page=await views.newest(visit, choice.before),
    )


@routes.post(f"{PAGE}/previews", role="support", body=Draft, max_bytes=MAX_BODY_BYTES)
async def preview(visit: Visit, draft: Draft) -> web.Response:
    action = actions.blank_action(visit.world.app, draft.kind)
    typed = {**await visit.request.post(), "kind": name_of(action.shape)}
    unnamed = {"playerId": "anybody"} if action.names_each_player else {}
    given = msgspec.to_builtins(forms.read(action.shape, typed | unnamed, visit.viewer))
    fields = {name: value for name, value in given.items() if typed.get(name)} | {**action.fields}
    ids = await _listed(visit, draft, action.id_columns)
    proposal = JobProposal(
        correction=fields, ids=ids, query=None if ids else draft.job_query, ticket=draft.ticket
    )
    found = await previews.preview(visit, proposal)
    job = {"correction": fields, "ids": found.ids, "reason": draft.reason, "ticket": draft.ticket}
    return visit.render(
        "sagwan/job_preview.html",
        draft=draft,
        correction=fields,
        preview=found,
        refused=found.refused[:RESULTS_SHOWN],
        # With its id in the form, a double click or a reload makes one job.
        form=Confirmation(new_token(), msgspec.json.encode(job).decode()),
    )


@routes.post(PAGE, role="support", body=Confirmation, max_bytes=MAX_BODY_BYTES)
async def start(visit: Visit, form: Confirmation) -> web.Response:
    try:
        fields = msgspec.json.decode(form.job, type=dict[str, object])
        request = msgspec.convert(fields | {"id": form.id}, JobRequest)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refused(bad_message(explain(error))) from None
    return redirect(f"{PAGE}/{(await control.start(visit, request)).id}")


@routes.get(f"{PAGE}/{{id}}", role="support", query=WhichResults)
async def show(visit: Visit, which: WhichResults) -> web.Response:
    job = await views.one(visit, visit.part("id"))
    page = await views.results_of(visit, job.id, which, RESULTS_SHOWN)
    return visit.render("sagwan/job.html", job=job, page=page, outcome=which.outcome)


routes.get(f"{PAGE}/{{id}}/results.csv", role="support")(download)


@routes.post(f"{PAGE}/{{id}}/stop", role="support")
async def stop(visit: Visit) -> web.Response:
    return redirect(f"{PAGE}/{(await control.stop(visit, visit.part('id'))).id}")


@routes.post(f"{PAGE}/{{id}}/resume", role="support")
async def resume(visit: Visit) -> web.Response:
    return redirect(f"{PAGE}/{(await control.resume(visit, visit.part('id'))).id}")


async def _listed(visit: Visit, draft: Draft, columns: list[str]) -> list[str] | None:
    """None if a query chooses the players."""
    upload = (await visit.request.post()).get("jobFile")
    file = upload.file if isinstance(upload, web.FileField) else None
    if sum(map(bool, (draft.job_ids.strip(), file, draft.job_query.strip()))) != 1:
        raise Invalid("jobIds", CHOOSE_ONE_WAY)
    if draft.job_query.strip():
        return None
    try:
        return await asyncio.to_thread(
            lambda: ids_in(file.read() if file else draft.job_ids.encode(), columns)
        )
    except Unreadable as error:
        why = visit.viewer.retell(str(error))
        unreadable = refusal("BAD_MESSAGE", "The list cannot be read: {why}", why=why)
        raise Invalid("jobFile" if file else "jobIds", unreadable) from None
