"""What a bot knows of its match: the fold of the events that any client gets, and the time."""

import asyncio
from collections.abc import Sequence

from events.base import Commit, Event
from events.boss import boss_stream
from events.streams import kind_of
from ops.game.bots.mind import NOTHING, Intent, Mind
from rules import match as matches
from rules.boss import state as bosses
from rules.boss.state import Boss
from rules.match import Match
from rules.match.commands import TICK_MS


class Sight:
    def __init__(self) -> None:
        self.match: Match | None = None
        self.boss: Boss | None = None
        self._clock = asyncio.get_running_loop().time
        self.committed_t, self._heard_at = 0, self._clock()

    @property
    def is_playing(self) -> bool:
        return self.match is not None and self.match.outcome is None

    @property
    def t(self) -> int:
        """A tick with no events is not sent, so the clock is taken to run on between commits."""
        if self.match is None or self.match.paused:
            return self.committed_t
        return self.committed_t + int((self._clock() - self._heard_at) * 1000) // TICK_MS * TICK_MS

    def see(self, stream: str, events: Sequence[Event], t: int | None) -> None:
        if kind_of(stream) == "room" and t is not None:
            was_running = self.is_playing and not (self.match and self.match.paused)
            before, self.match = self.match, matches.fold(self.match, events, t)
            if before and self.match and before.id != self.match.id:
                self.boss = None
            # A command between ticks does not move the clock.
            if t != self.committed_t or not was_running:
                self.committed_t, self._heard_at = t, self._clock()
        elif self.match is not None and stream == boss_stream(self.match.id):
            version = self.boss.version + 1 if self.boss else 1
            self.boss = bosses.fold(self.boss, Commit(stream, version, 0, t, tuple(events)))

    def reset(self, match: Match | None, t: int, boss: Boss | None = None) -> None:
        self.match, self.boss, self.committed_t, self._heard_at = match, boss, t, self._clock()

    def intent_of(self, mind: Mind) -> Intent:
        if self.match is None or not self.is_playing:
            return NOTHING
        return mind.think(self.match, self.t, self.boss)
