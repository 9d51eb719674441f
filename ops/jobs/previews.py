"""Whom a job would correct, and what it would do to them."""

from collections import Counter
from typing import Annotated, Any

from msgspec import Meta

from events.base import Value
from gateway.endpoints import of_app
from gateway.http import Refused
from gateway.inbound import PRINTABLE, bad_message
from ops.analytics import queries
from ops.analytics.queries import Sql
from ops.jobs.actions import Action, Target, action_of
from ops.jobs.batches import BATCH, Batches
from ops.jobs.lists import LONGEST_ID, MAX_IDS
from ops.jobs.views import ResultView, result_view
from ops.staff import correcting, tickets
from ops.staff.calls import Call
from ops.staff.correcting import Effect, GoBack, Ticket
from persistence.jobs.jobs import OUTCOMES
from persistence.jobs.results import Outcome
from persistence.projector.running import caught_up
from persistence.query import Limits
from persistence.tasks import wait_at_most
from rules.refusal import refusal

SAMPLES = 5
CATCH_UP_S = 2
MAX_BODY_BYTES = 16 * 2**20

NOBODY_FOUND = refusal("NOT_FOUND", "The query found nobody.")
TOO_MANY = refusal("BAD_MESSAGE", "A job takes up to {most:,} ids.", most=MAX_IDS)

ListedId = Annotated[str, Meta(min_length=1, max_length=LONGEST_ID, pattern=PRINTABLE)]


class JobProposal(Value, frozen=True, kw_only=True):
    correction: Annotated[dict[str, Any], of_app("JobCorrection")]
    """Its `kind`, and its fields."""
    ids: Annotated[list[ListedId], Meta(min_length=1, max_length=MAX_IDS)] | None = None
    query: Sql | None = None
    """Instead of `ids`."""
    ticket: Ticket | None = None

    def __post_init__(self) -> None:
        if (self.ids is None) == (self.query is None):
            raise ValueError("a job needs either `ids` or `query`")


class Sample(Value, frozen=True):
    id: str
    stream: str
    effect: Effect


class JobPreview(Value, frozen=True):
    ids: list[str]
    """Make the job with these, and it is for no others, whatever the query finds by then."""
    counts: dict[Outcome, int]
    samples: list[Sample]
    refused: list[ResultView]
    warnings: tuple[str, ...]
    """Of what has been done under the ticket before."""


async def preview(call: Call, proposal: JobProposal) -> JobPreview:
    """Asks the rules about every id, and writes nothing."""
    action = checked_action(call, proposal)
    ids = await chosen(call, action, proposal)
    batches, samples, refused = (
        Batches(call.shared, action, ids),
        dict[int, Sample](),
        list[ResultView](),
    )
    counts = Counter[Outcome](dict.fromkeys(OUTCOMES, 0))

    async def foresee(number: int, target: Target) -> int | None:
        effect = await correcting.preview(call, target.stream, action.correction(target.player_id))
        if effect.sentences and counts["corrected"] < SAMPLES:
            samples[number] = Sample(ids[number - 1], target.stream, effect)
        return effect.version + 1 if effect.sentences else None

    numbers = range(1, len(ids) + 1)
    for start in range(0, len(ids), BATCH):
        if call.request.transport is None:
            raise Refused(bad_message("the request was given up"))
        found = await batches.take(numbers[start : start + BATCH], foresee)
        counts.update(one.outcome for one in found)
        refused += (result_view(one, call.words) for one in found if one.refusal)
    first = [samples[number] for number in sorted(samples)[:SAMPLES]]
    warnings = await tickets.warnings(call, None, action.kind, proposal.ticket)
    return JobPreview(ids, dict(counts), first, refused, warnings)


def checked_action(call: Call, proposal: JobProposal) -> Action:
    action = action_of(call.world.app, proposal.correction)
    if isinstance(correction := action.correction(), GoBack):
        correction.require_past(call.world.now_ms())
    return action


async def chosen(call: Call, action: Action, proposal: JobProposal) -> list[str]:
    if proposal.query is None:
        return proposal.ids or []
    call.require("analyst")
    await wait_at_most(CATCH_UP_S, caught_up(call.database))
    limits = Limits(seconds=queries.EXPORT.seconds, rows=MAX_IDS, bytes=queries.EXPORT.bytes)
    answer = await queries.ask(call, proposal.query, limits)
    if answer.truncated:
        raise Refused(TOO_MANY)
    wanted = action.id_columns if len(answer.columns) > 1 else answer.columns
    if (name := next((name for name in wanted if name in answer.columns), None)) is None:
        names = ", ".join(wanted)
        raise Refused(
            refusal("BAD_MESSAGE", "The query needs one of the columns {names}.", names=names)
        )
    cells = (row[answer.columns.index(name)] for row in answer.rows)
    ids = [str(cell) for cell in cells if cell is not None]
    if odd := next((id for id in ids if len(id) > LONGEST_ID or not id.isprintable()), None):
        raise Refused(refusal("BAD_MESSAGE", "{text} cannot be an id.", text=repr(odd[:40])))
    if not ids:
        raise Refused(NOBODY_FOUND)
    return ids
