"""Jobs and their results, as staff read them."""

from typing import Annotated, Any

from aiohttp import web
from msgspec import Meta
from msgspec.structs import astuple

from events.base import Value
from events.times import to_iso
from gateway.http import unless_refused
from ops.analytics import queries
from ops.analytics.formats import FORMATS
from ops.staff.calls import Call
from ops.staff.words import Words
from persistence.jobs import jobs, results
from persistence.jobs.jobs import Job, State
from persistence.jobs.results import Outcome, Result
from persistence.query import Answer
from rules.refusal import refusal

JOBS_PER_PAGE = 50
RESULTS_PER_PAGE = 500

NO_SUCH_JOB = refusal("NOT_FOUND", "There is no such job.")


class JobView(Value, frozen=True):
    id: str
    at: str
    staff: str
    reason: str | None
    ticket: str | None
    correction: dict[str, Any]
    state: State
    listed: int
    counts: dict[Outcome, int]


class Jobs(Value, frozen=True):
    jobs: list[JobView]
    next: int | None
    """Give it as `before`, for older jobs."""


class ResultView(Value, frozen=True):
    number: int
    id: str
    outcome: Outcome
    stream: str | None
    player_id: str | None
    version: int | None
    code: str | None
    message: str | None


class Results(Value, frozen=True):
    results: list[ResultView]
    next: int | None
    """Give it as `after`, for the rest."""


class WhichResults(Value, frozen=True):
    after: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    outcome: Outcome | None = None


def job_view(job: Job) -> JobView:
    case = (job.id, to_iso(job.at), job.staff, job.reason, job.ticket)
    return JobView(*case, job.correction, job.state, job.listed, job.counts)


def result_view(result: Result, words: Words) -> ResultView:
    why = result.refusal
    said = (why.code, why.say(words.locale, words.languages)) if why else (None, None)
    return ResultView(*astuple(result)[:-1], *said)


async def one(call: Call, id: str) -> JobView:
    job = await call.database.read(jobs.get, id)
    return job_view(unless_refused(job or NO_SUCH_JOB))


async def newest(call: Call, before: int | None) -> Jobs:
    found = await call.database.read(jobs.newest, JOBS_PER_PAGE + 1, before)
    page = found[:JOBS_PER_PAGE]
    return Jobs([*map(job_view, page)], page[-1].audit_id if len(found) > len(page) else None)


async def results_of(
    call: Call, id: str, which: WhichResults, limit: int = RESULTS_PER_PAGE
) -> Results:
    await one(call, id)
    found = await call.database.read(results.page, id, limit + 1, which.after, which.outcome)
    words, page = call.words, found[:limit]
    views = [result_view(result, words) for result in page]
    return Results(views, page[-1].number if len(found) > limit else None)


async def results_as_csv(call: Call, id: str, outcome: Outcome | None) -> web.Response:
    rows = list[Any]()
    after: int | None = 0
    while after is not None:
        page = await results_of(call, id, WhichResults(after, outcome))
        rows += map(astuple, page.results)
        after = page.next
    csv, answer = FORMATS["csv"], Answer(list(ResultView.__struct_fields__), rows, False)
    headers = {"Content-Type": csv.media_type}
    headers["Content-Disposition"] = f'attachment; filename="job-{id}.csv"'
    return web.Response(body=await queries.aside(lambda: csv.encode(answer)), headers=headers)
