"""Mends what `verify` found, on the node that holds the store. Each step is audited."""

from collections.abc import Callable, Collection, Iterable
from contextlib import nullcontext, suppress
from functools import partial, reduce
from typing import Literal

from msgspec.structs import asdict

from actors.runtime.containment import contain, tell_player
from actors.runtime.messages import Nudge
from events.base import Value
from events.recovery import Recovered
from events.streams import id_of, kind_of
from ops.staff.calls import Call
from persistence.db.changes import Change, apply
from persistence.db.database import Connection, Database
from persistence.errors import Conflict, Damaged, TooNew
from persistence.integrity import guards, quarantine
from persistence.integrity.traces import lost
from persistence.integrity.verify import Finding, Part, examine
from persistence.projector import ledger, requests, running
from persistence.repair.apply import carry_out
from persistence.repair.plan import Plan, plan
from persistence.repair.records import AUDIT_ACTION
from persistence.storages import storages
from persistence.streams import backfill, caches, contents, log
from rules.text import worded

EVERY_STREAM = "all"
WOULD_LOSE = "going on would lose"
NEEDS_NEWER_RELEASE = worded("left as it is; upgrade Sagwan or the app")

Result = Literal["repaired", "recovered", "remains"]
"""Repaired with nothing lost; recovered with a loss that was accepted; or still damaged."""


class Outcome(Value, frozen=True):
    stream: str
    version: int
    problem: str
    result: Result
    detail: str


class Repair:
    def __init__(self, call: Call, backup: Database | None, accept_loss: Collection[str]) -> None:
        self._call, self._backup, self._accept_loss = call, backup, accept_loss
        self._world, self._directory, self._store = call.world, call.node.directory, call.database
        self._storages = storages(call.world.app)

    async def mend(self, findings: Iterable[Finding]) -> list[Outcome]:
        """A finding only says where to look: the stream is examined again before each step."""
        outcomes: list[Outcome] = []
        drifts: list[Finding] = []
        for finding in findings:
            if finding.part == "projection":
                drifts.append(finding)
            elif finding.part == "guard":
                outcomes += await self._mend_guard(finding)
            else:
                outcomes += await self._mend_stream(finding)
        return outcomes + await self._refold(drifts)

    async def _mend_guard(self, reported: Finding) -> list[Outcome]:
        missing = await self._store.read(guards.missing)
        name = next((name for name in missing if missing[name] == reported.problem), None)
        if name is None:
            return []
        outcome = _outcome(reported, "repaired", worded("put it back"))
        try:
            return [await self._commit(outcome, work=partial(guards.put_back, name=name))]
        except Conflict:
            return [_outcome(reported, "remains", await self._store.read(guards.obstacle, name))]

    async def _mend_stream(self, reported: Finding) -> list[Outcome]:
        stream, outcomes = reported.stream, []
        steps = {
            "log": self._mend_log,
            "content": self._mend_content,
            "snapshot": self._drop_snapshot,
            "roster": self._reindex,
            "quarantine": self._release,
            "release": self._leave_alone,
        }
        tried: set[Part] = set()
        findings = await self._store.read(_confirm, reported)
        while findings:
            finding = findings[0]
            if finding.part in tried:
                outcomes.append(
                    _outcome(finding, "remains", worded("it came back; run repair again"))
                )
                break
            tried.add(finding.part)
            outcomes.append(await steps[finding.part](finding))
            if outcomes[-1].result == "remains":
                return outcomes
            findings = await self._store.read(_examine, stream)
        if tried:
            await self._directory.ask(stream, Nudge.RELOAD)
            self._directory.tell(stream, Nudge.MAIL)
            if storage := self._storages.get(kind_of(stream)):
                for player_id in await self._store.read(storage.players_of, stream):
                    tell_player(self._world, player_id)
        return outcomes

    async def _mend_log(self, finding: Finding) -> Outcome:
        try:
            found = await self._store.read(self._plan, finding.stream)
        except TooNew:  # Beyond the damage.
            return await self._leave_alone(finding)
        if found.loss is not None:
            await self._contain(finding)
            found = await self._store.read(self._plan, finding.stream)  # Now nobody writes to it.
        if found.loss is None:
            outcome = _outcome(finding, "repaired", _work_of(found))
        else:
            outcome = self._losing(finding, self._loss_of(finding.stream, found.loss))
        if outcome.result == "remains":
            return outcome

        def work(connection: Connection) -> None:
            carry_out(connection, found, self._world.now_ms(), self._world.content.version)
            requests.refold(connection, [finding.stream])

        try:
            return await self._commit(outcome, work=work)
        except Conflict as error:
            await self._contain(finding)
            return _outcome(finding, "remains", str(error))

    async def _leave_alone(self, finding: Finding) -> Outcome:
        return _outcome(finding, "remains", NEEDS_NEWER_RELEASE)

    def _plan(self, store: Connection, stream: str) -> Plan:
        with self._backup.reading() if self._backup else nullcontext() as backup:
            return plan(store, backup, stream)

    async def _contain(self, finding: Finding) -> None:
        await contain(self._directory, Damaged(finding.stream, finding.version, finding.problem))

    def _losing(self, finding: Finding, loss: str) -> Outcome:
        """The damage remains unless the admin has accepted the loss."""
        if finding.stream in self._accept_loss or EVERY_STREAM in self._accept_loss:
            return _outcome(finding, "recovered", worded("lost {loss!s}", loss=loss))
        return _outcome(finding, "remains", worded("going on would lose {loss!s}", loss=loss))

    async def _mend_content(self, finding: Finding) -> Outcome:
        version, content = id_of(finding.stream), self._world.content
        if version == content.version:
            outcome = _outcome(
                finding, "repaired", worded("wrote it again from the server's content")
            )
            return await self._commit(outcome, work=lambda store: contents.keep(store, content))
        with suppress(Damaged):
            if self._backup is not None:
                text = await self._backup.read(contents.text_of, version)
                outcome = _outcome(finding, "repaired", worded("put it back from the backup"))
                return await self._commit(
                    outcome, work=lambda s: contents.keep_text(s, version, text)
                )
        loss = worded("the balance that it held; its matches still replay, but none can go on")
        if (outcome := self._losing(finding, loss)).result == "remains":
            return outcome
        return await self._commit(outcome, work=lambda store: contents.give_up(store, version))

    async def _drop_snapshot(self, finding: Finding) -> Outcome:
        outcome = _outcome(
            finding, "repaired", worded("dropped the snapshot; the log gives the state")
        )
        is_known = kind_of(finding.stream) in self._storages
        anew = await self._store.read(backfill.of, finding.stream) if is_known else []
        return await self._commit(outcome, *caches.discard(finding.stream), *anew)

    async def _reindex(self, finding: Finding) -> Outcome:
        storage = self._storages[kind_of(finding.stream)]
        outcome = _outcome(finding, "repaired", storage.reindexed)
        return await self._commit(outcome, work=partial(storage.reindex, stream=finding.stream))

    async def _release(self, finding: Finding) -> Outcome:
        changes, also = list[Change](), ""
        if storage := self._storages.get(kind_of(finding.stream)):
            at, content = self._world.now_ms(), self._world.content.version
            changes, also = await self._store.read(storage.on_release, finding.stream, at, content)
        lifted = worded("lifted the quarantine")
        outcome = _outcome(finding, "repaired", _both(lifted, also) if also else lifted)
        return await self._commit(outcome, quarantine.lift(finding.stream), *changes)

    def _loss_of(self, stream: str, loss: Recovered) -> str:
        first, last = loss.lost_from, loss.lost_to
        span = (
            worded("version {version:n}", version=first)
            if first == last
            else worded("versions {first:n} to {last:n}", first=first, last=last)
        )
        if not loss.state_version:
            return worded("{versions!s}, which is the whole stream", versions=span)
        storage = self._storages[kind_of(stream)]
        if not storage.can_go_on_from_a_state:
            return worded(
                "{versions!s}, back to version {version:n}",
                versions=span,
                version=loss.state_version,
            )
        state = storage.describe(loss)
        if loss.state_version == last:
            return worded(
                "the history of {versions!s}, but no progress: a snapshot keeps the {state!s}",
                versions=span,
                state=state,
            )
        return worded(
            "{versions!s}, back to the {state!s} of version {version:n}",
            versions=span,
            state=state,
            version=loss.state_version,
        )

    async def _refold(self, drifts: list[Finding]) -> list[Outcome]:
        """Also waits until the projections show the other repairs."""
        outcomes = [_outcome(d, "repaired", worded("folded it again from the log")) for d in drifts]
        for outcome in outcomes:
            await self._commit(outcome, work=partial(requests.refold, streams=[outcome.stream]))
        await running.catch_up(self._store)
        for place, drift in enumerate(drifts):
            if await self._store.read(ledger.problems_of, [drift.stream]):
                outcomes[place] = _outcome(
                    drift, "remains", worded("the projection fails on it again")
                )
        return outcomes

    async def _commit(
        self, outcome: Outcome, *changes: Change, work: Callable[[Connection], None] | None = None
    ) -> Outcome:
        hero_id = self._world.app.character_in(outcome.stream)
        entry = self._call.audit(AUDIT_ACTION, asdict(outcome), hero_id=hero_id)

        def write(connection: Connection) -> None:
            if work is not None:
                work(connection)
            apply(connection, [*changes, entry])

        await self._store.write(write)
        return outcome


def _examine(store: Connection, stream: str) -> list[Finding]:
    return [finding for finding in examine(store, stream) if finding.stream == stream]


def _confirm(store: Connection, reported: Finding) -> list[Finding]:
    """A closed room that is lost whole is known only from the streams that refer to it."""
    stream = reported.stream
    found = _examine(store, stream)
    vanished = reported.problem == lost(stream).problem and not log.recorded_head(store, stream)
    return [reported] if vanished and not any(each.part == "log" for each in found) else found


def _outcome(finding: Finding, result: Result, detail: str) -> Outcome:
    return Outcome(finding.stream, finding.version, finding.problem, result, detail)


def _work_of(exact: Plan) -> str:
    counts = (
        (len(exact.put_back), worded("put back 1 commit"), worded("put back {n:,} commits")),
        (len(exact.set_aside), worded("set aside 1 commit"), worded("set aside {n:,} commits")),
        (len(exact.archives.remade), worded("remade 1 archive"), worded("remade {n:,} archives")),
    )
    done = [(many if count > 1 else one).format(n=count) for count, one, many in counts if count]
    return reduce(_both, done) if done else worded("wrote the head again from the last commit")


def _both(one: str, other: str) -> str:
    return worded("{one!s}, and {other!s}", one=one, other=other)
