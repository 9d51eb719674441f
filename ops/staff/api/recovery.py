"""Checking and repairing the store."""

import asyncio
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Annotated, Any
from weakref import WeakKeyDictionary

from msgspec import Meta

from events.base import Value
from events.times import to_iso
from gateway.http import Refused
from gateway.inbound import PRINTABLE, bad_message
from ops.staff.calls import Call, StaffServices
from ops.staff.repair import Outcome, Repair
from ops.staff.routing import Routes
from persistence.backup import files
from persistence.db.database import Database
from persistence.errors import StoreError
from persistence.integrity import quarantine
from persistence.integrity.verify import Finding, verify
from persistence.mail import parked
from persistence.repair import records
from rules.refusal import refusal
from rules.text import meaning

MAX_LISTED = 200
MAX_FINDINGS = 10_000

BUSY = refusal("WRONG_STATE", "Another check or repair is running.")

routes = Routes()

Word = Annotated[str, Meta(max_length=4096, pattern=PRINTABLE)]


class Order(Value, frozen=True):
    findings: list[Finding] | None = None
    """Where to look. Without them, the server verifies the whole store first."""
    backup: Word | None = None
    """A path on the server's machine."""
    accept_loss: tuple[Word, ...] = ()


class Findings(Value, frozen=True):
    findings: list[Finding]


class Outcomes(Value, frozen=True):
    outcomes: list[Outcome]


class QuarantinedStream(Value, frozen=True):
    stream: str
    version: int
    problem: str
    at: str
    letters: int


class WaitingLetter(Value, frozen=True):
    receiver: str
    sender: str
    at: str
    letter: dict[str, Any]


class ParkedLetter(Value, frozen=True):
    receiver: str
    sender: str
    version: int
    number: int
    at: str
    letter: str
    problem: str
    needs: str | None


class PastRepair(Outcome, frozen=True):
    at: str
    staff: str


class Overview(Value, frozen=True):
    quarantined: list[QuarantinedStream]
    letters: list[WaitingLetter]
    parked: list[ParkedLetter]
    repairs: list[PastRepair]


class Workshop:
    """One check or repair runs at a time, and the last check is kept for the console."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.findings: list[Finding] = []
        self.checked_at: int | None = None


_workshops: WeakKeyDictionary[StaffServices, Workshop] = WeakKeyDictionary()


def workshop_of(call: Call) -> Workshop:
    return _workshops.setdefault(call.shared, Workshop())


async def check(call: Call) -> list[Finding]:
    workshop = workshop_of(call)
    async with _turn(workshop):
        workshop.findings = await asyncio.to_thread(
            list, islice(verify(call.database), MAX_FINDINGS)
        )
        workshop.checked_at = call.world.now_ms()
    return workshop.findings


async def repair(call: Call, order: Order) -> list[Outcome]:
    workshop = workshop_of(call)
    findings = await check(call) if order.findings is None else order.findings
    with ExitStack() as cleanup:
        backup = None
        if order.backup is not None:
            backup = await asyncio.to_thread(_open, call, Path(order.backup), cleanup)
        async with _turn(workshop):
            outcomes = await Repair(call, backup, order.accept_loss).mend(findings)
    mended = {f.stream for f in findings} - {o.stream for o in outcomes if o.result == "remains"}
    workshop.findings = [each for each in workshop.findings if each.stream not in mended]
    return outcomes


def _turn(workshop: Workshop) -> asyncio.Lock:
    if workshop.turn.locked():
        raise Refused(BUSY)
    return workshop.turn


def _open(call: Call, path: Path, cleanup: ExitStack) -> Database:
    try:
        return cleanup.enter_context(files.opened_for(call.database, path))
    except StoreError as error:
        raise Refused(
            refusal("BAD_MESSAGE", meaning("a backup cannot be used", "{error}"), error=error)
        ) from None


@routes.get("/v1/staff/recovery", role="support", reply=Overview)
async def overview(call: Call) -> Overview:
    """List the quarantined streams, the letters that are held up, and past repairs."""
    held = await call.database.read(quarantine.held, MAX_LISTED)
    mail = await call.database.read(records.waiting_letters, MAX_LISTED)
    stuck = await call.database.read(parked.listed, MAX_LISTED)
    past = await call.database.read(records.past_repairs, MAX_LISTED)
    return Overview(
        quarantined=[QuarantinedStream(**_with_iso_time(each)) for each in held],
        letters=[WaitingLetter(**_with_iso_time(each)) for each in mail],
        parked=[ParkedLetter(**_with_iso_time(each)) for each in stuck],
        repairs=[PastRepair(**one.details, at=to_iso(one.at), staff=one.staff) for one in past],
    )


def _with_iso_time(row: quarantine.Held | records.WaitingLetter | parked.Parked) -> dict[str, Any]:
    return row._asdict() | {"at": to_iso(row.at)}


@routes.post("/v1/staff/verify", role="admin", reply=Findings)
async def verify_store(call: Call) -> Findings:
    """Check the whole store."""
    return Findings(await check(call))


@routes.post("/v1/staff/repairs", role="admin", body=Order, reply=Outcomes)
async def repair_store(call: Call, order: Order) -> Outcomes:
    """Repair what is damaged."""
    if any("\0" in finding.stream + finding.problem for finding in order.findings or ()):
        raise Refused(bad_message("`findings` hold a NUL"))
    return Outcomes(await repair(call, order))
