"""The room's actor: it keeps the time for the rules, which have no clock."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import structlog
from prometheus_client import Histogram

from actors.boss import CRASHED, Proposal, Written
from actors.rooms import room_log
from actors.rooms.absences import Absences
from actors.runtime.host import Host
from actors.runtime.journal import Draft
from actors.runtime.messages import Accepted, Nudge, Press
from events.base import Commit, Event
from events.letters import Letter
from events.match import MatchEnded, MatchStarted
from events.room import PlayerJoined, PlayerLeft
from events.streams import boss_stream
from persistence.db.changes import Change
from persistence.db.writer import LATENCY_BUCKETS_S
from persistence.errors import Damaged, StoreError, Unavailable
from persistence.rooms import lobby
from persistence.streams import contents
from persistence.streams.models import ROOM
from persistence.streams.rows import Cause, Head
from rules import match as matches
from rules.boss.resolution import Resolution
from rules.content import Content
from rules.match import Match
from rules.match.commands import TICK_MS, Input
from rules.refusal import Decision, Refusal
from rules.room import decisions
from rules.room.commands import OpenRoom, StartMatch, Tick
from rules.room.inputs import merged
from rules.room.state import Room, Status

if TYPE_CHECKING:
    from actors.directory import Directory

TICK_S = TICK_MS / 1000
CATCH_UP_S = 0.25
"""A room that is further behind than this slows down, rather than race through the lost time."""
TIMER_SLACK_S = 0.001
"""uvloop counts in whole ms, so its timers can ring this much early."""
TICK_TRIES = 5
"""A tick that has raised this often will never pass, so its match is abandoned."""

logger = structlog.get_logger()

TICK_LATENESS = Histogram(
    "sagwan_tick_lateness_seconds", "How late each tick began", buckets=LATENCY_BUCKETS_S
)


class _Stall(NamedTuple):
    """Where a match stood when its next tick raised, and how often that tick has."""

    match_id: str = ""
    clock: int = 0
    head: Head | None = None
    tries: int = 0


class RoomActor(Host[Room]):
    snapshot_every = ROOM.snapshot_every

    def __init__(self, directory: "Directory", stream: str) -> None:
        super().__init__(directory, stream)
        self._match_content = self.world.content
        # A tick with no events is no commit, so this can run ahead of the room's `t`.
        self._clock = 0
        self._next_tick_at: float | None = None
        self._inputs: dict[str, Input] = {}
        self._absences = Absences(self.world)
        self._stall = _Stall()

    @property
    def content(self) -> Content:
        return self._match_content if self._is_playing() else self.world.content

    def decide(self, command: object) -> Decision:
        return decisions.decide(self.journal.state, command, self._clock, self.content)

    def letters(self, state: Room, commit: Commit) -> Iterable[tuple[str, Letter]]:
        return decisions.letters(state, commit)

    def changes(self, state: Room, commit: Commit) -> Iterable[Change]:
        before = self.journal.state
        if before and before.seats is state.seats and before.status == state.status:
            return
        for event in commit.events:
            if isinstance(event, PlayerJoined):
                yield lobby.take_seat(event.player_id, state.id, event.hero)
            elif isinstance(event, PlayerLeft):
                yield lobby.free_seat(event.player_id, state.id)
        yield lobby.unlist_room(state.id) if state.closed else lobby.list_room(state)

    def clock_of(self, events: Sequence[Event]) -> int | None:
        if self._is_playing():
            return self._clock
        return 0 if any(isinstance(event, MatchStarted) for event in events) else None

    async def on_loaded(self) -> None:
        room = self.journal.state
        self._clock, self._next_tick_at = room.t if room else 0, None
        if self._stall.head == self.journal.head:
            self._clock = self._stall.clock  # The ticks since the last commit had no events.
        match = room.running_match if room else None
        if match is not None and match.content_version != self._match_content.version:
            self._match_content = await self.world.database.read(
                contents.load, match.content_version
            )

    def on_committed(self, state: Room, commit: Commit) -> None:
        if state.match_version == commit.version:
            self._clock, self._match_content, self._inputs = 0, self.world.content, {}
        room_log.report(state, commit)

    async def execute(
        self, command: object, cause: Cause | None = None, along: Sequence[Change] = ()
    ) -> Accepted[Room | None] | Refusal:
        """Admission is asked last: a refusal by the rules says more, and takes no place."""
        execute = partial(super().execute, command, cause, along)
        if isinstance(command, OpenRoom | StartMatch) and isinstance(self.decide(command), list):
            # A room has its place already, so its match competes only with other matches.
            among: Status | None = "playing" if isinstance(command, StartMatch) else None
            return await self.world.admission.admit(self.directory, self.stream, among, execute)
        return await execute()

    async def handle(self, message: object) -> object:
        if not isinstance(message, Press):
            return await super().handle(message)
        if self._is_playing():
            earlier = self._inputs.get(message.player_id)
            self._inputs[message.player_id] = merged(earlier, message.input)
        return None

    def due_at(self) -> float | None:
        room, now = self.journal.state, self.loop.time()
        if room is None or room.closed:
            return None
        if (roll := self._absences.roll_call(room, now)) and self.decide(roll):
            return now
        if not self._clock_runs(room):
            self._next_tick_at = None
            return self._absences.next_deadline(now)
        if self._next_tick_at is None:
            self._next_tick_at = now + TICK_S
        return self._next_tick_at

    async def on_due(self) -> None:
        clock = self._clock
        try:
            await self._keep_time()
        except StoreError:
            raise
        except Exception:
            room = self.journal.state
            if room is None or (match := room.running_match) is None:
                raise
            # The next try is without these inputs, in case one of them is the cause.
            self._clock, self._inputs = max(clock, room.t), {}
            again = (self._stall.match_id, self._stall.clock) == (match.id, self._clock)
            tries = self._stall.tries + 1 if again else 1
            self._stall = _Stall(match.id, self._clock, self.journal.head, tries)
            if tries < TICK_TRIES:
                raise
            logger.exception("tick keeps failing; abandoning", stream=self.stream, match=match.id)
            await self._abandon(match)

    async def _keep_time(self) -> None:
        if self.journal.state is None:
            return
        if roll := self._absences.roll_call(self.journal.state, self.loop.time()):
            await self.execute(roll)
        if self._clock_runs(self.journal.state) and self._next_tick_at is not None:
            lateness_s = self.loop.time() - self._next_tick_at
            if lateness_s >= -TIMER_SLACK_S:
                TICK_LATENESS.observe(max(0, lateness_s))
                self.world.admission.overload.note_tick(self.loop.time(), lateness_s)
                self._next_tick_at += TICK_S + (lateness_s if lateness_s > CATCH_UP_S else 0)
                await self._tick()

    async def _tick(self) -> None:
        self._clock += TICK_MS
        tick, room = Tick(self._inputs), self.journal.state
        if room is not None and room.match is not None and room.match.mode == "boss":
            await self._tick_with_boss(tick, room.match)
        else:
            await self.execute(tick)
        self._inputs = {}

    async def _tick_with_boss(self, tick: Tick, match: Match) -> None:
        """Both commits enter one write. The boss never asks the room, so this wait has no cycle."""
        heroes_part = self.decide(tick)
        assert not isinstance(heroes_part, Refusal), "only a running match is ticked"
        stream = boss_stream(match.id)
        resolution = Resolution(match, self._clock, heroes_part, self.content)
        answer: Proposal | Refusal = await self.directory.ask(stream, resolution.report)
        if isinstance(answer, Refusal):
            if answer == CRASHED:
                raise RuntimeError(f"{stream} failed in its turn")
            if answer.retryable:
                raise Unavailable(f"{stream} did not answer")
            # The boss cannot be trusted, but the room can: its players may retry or leave.
            await self._abandon(match)
        elif events := resolution.complete(answer.boss, answer.commit):
            try:
                draft = self.draft(events, None)
                await self.world.writer.write([*answer.changes, *draft.changes])
            except Exception:
                self.directory.tell(stream, Nudge.RELOAD)
                raise
            if answer.commit is not None:
                # The boss publishes first, so that `MatchEnded` is the last that a client hears.
                await self.directory.ask(stream, Written(answer.commit.version))
            self.adopt(draft)

    async def _abandon(self, match: Match) -> None:
        draft = self._draft_ending(match)
        await self.world.writer.write(draft.changes)
        self.adopt(draft)

    def _draft_ending(self, match: Match) -> Draft[Room]:
        """The bug that broke the tick may break the ending too, so each way runs fewer rules."""
        try:
            return self.draft(matches.break_off(match, self._clock, self.content), None)
        except Exception:
            logger.exception("could not settle the match", stream=self.stream, match=match.id)
        try:
            return self.draft([MatchEnded("abandoned")], None)
        except Exception as error:  # Only quarantine is left to free the players' seats.
            problem = f"its match can neither go on nor end: {error!r}"
            raise Damaged(self.stream, self.journal.head.version + 1, problem) from error

    def _is_playing(self) -> bool:
        return self.journal.state is not None and self.journal.state.running_match is not None

    def _clock_runs(self, room: Room) -> bool:
        match = room.running_match
        return match is not None and not match.paused and any(s.connected for s in room.seats)
