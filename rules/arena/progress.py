"""How far an arena match has come, as the fold of its events."""

from msgspec import field
from msgspec.structs import replace

from events.arena import ArenaOpened, RespawnScheduled, WaveCleared, WaveStarted
from events.base import Event, Value
from events.combat import Despawned, Respawned


class ArenaProgress(Value, frozen=True, tag="arena"):
    waves: int = 0
    wave: int = 0
    wave_since: int = 0
    next_wave_at: int | None = None
    """Set only while the party rests."""
    respawns: int = 0
    respawns_used: dict[str, int] = field(default_factory=dict)
    returns_at: dict[str, int] = field(default_factory=dict)
    """For each fallen hero who will be back."""


def evolve(old: ArenaProgress, event: Event, t: int) -> ArenaProgress:
    if type(event) not in _ARENA_EVENTS:  # A shortcut for most of a tick's events.
        return old
    match event:
        case ArenaOpened():
            return ArenaProgress(
                event.waves, next_wave_at=event.next_wave_at, respawns=event.respawns
            )
        case WaveStarted():
            return replace(old, wave=event.wave, wave_since=t, next_wave_at=None)
        case WaveCleared():
            return replace(old, next_wave_at=event.next_wave_at)
        case RespawnScheduled(hero, returns_at):
            return replace(
                old,
                respawns_used=old.respawns_used | {hero: old.respawns_used.get(hero, 0) + 1},
                returns_at=old.returns_at | {hero: returns_at},
            )
        case Respawned(body) | Despawned(body):
            return replace(old, returns_at={h: at for h, at in old.returns_at.items() if h != body})
        case _:
            return old


_ARENA_EVENTS = {ArenaOpened, WaveStarted, WaveCleared, RespawnScheduled, Respawned, Despawned}
