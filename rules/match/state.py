"""A match, as the fold of its room's events."""

from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from events.base import Event
from events.combat import Mode
from events.match import MatchStarted
from rules.combat.fold import apply, fork
from rules.combat.state import Fight
from rules.match.modes import MODES, Progress


class Match(Fight[Progress]):
    """A fight in any of the modes."""

    @property
    def paused(self) -> bool:
        """Whether the mode has stopped the clock."""
        return self.outcome is None and MODES[self.mode].is_paused(self.progress)


def fold(match: Match | None, events: Sequence[Event], t: int | None) -> Match | None:
    """The match after one commit of its room. The match that was passed in stays as it was."""
    match, t = fork(match) if match else None, t or 0
    for event in events:
        if isinstance(event, MatchStarted):
            match = opened(event)
        elif match:
            apply(match, event, t)
            match.progress = MODES[match.mode].evolve(match.progress, event, t)
    return match


def opened(event: MatchStarted) -> Match:
    blank = MODES[event.mode].blank
    return Match(
        event.match_id,
        cast(Mode, event.mode),
        event.content_version,
        event.width,
        event.height,
        blank,
    )


def public(match: Match) -> Match:
    """What a client may know: the fold of all but the private events."""
    return replace(match, seed=0)


def hp_of(match: Match, hero_id: str) -> int | None:
    body = match.bodies.get(hero_id)
    return body.hp if body else None
