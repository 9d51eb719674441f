"""What happens only in the arena, in the stream `room-ID`."""

from events.base import Event


class ArenaOpened(Event, frozen=True, tag="ArenaOpened"):
    waves: int
    respawns: int
    """How often each hero may return."""
    next_wave_at: int


class WaveStarted(Event, frozen=True, tag="WaveStarted"):
    wave: int
    enemies: int


class WaveCleared(Event, frozen=True, tag="WaveCleared"):
    wave: int
    next_wave_at: int | None = None
    """None after the last wave."""


class RespawnScheduled(Event, frozen=True, tag="RespawnScheduled"):
    hero: str
    returns_at: int
