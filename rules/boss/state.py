"""A boss, as the fold of its own stream. Nothing in it is secret."""

from typing import Literal

from msgspec import field
from msgspec.structs import replace

from events import boss as events
from events.base import Commit, Event, Value
from events.boss import Band, Opening, Stride, Telegraphed
from events.combat import Damaged, Died

Stance = Literal["waking", "pursuing", "attacking", "linking", "changing", "dead"] | Opening


class Reading(Value, frozen=True):
    band: Band
    band_since: int
    stride: Stride
    stride_since: int


class Boss(Value, frozen=True):
    id: str
    """Which boss of the roster it is."""
    phase: int
    hp: int
    max_hp: int
    floors: tuple[int, ...]
    max_stagger: int
    stance: Stance
    since: int
    until: int
    """The stance began at `since`, and the boss does nothing new before `until`."""
    stagger: int = 0
    target: str | None = None
    attack: Telegraphed | None = None
    """Set while it is attacking, with the areas as they were last aimed."""
    combo: int = 0
    recent: tuple[str, ...] = ()
    """Its last two patterns, the newest last."""
    readings: dict[str, Reading] = field(default_factory=dict)
    version: int = 0


def fold(boss: Boss | None, commit: Commit) -> Boss:
    for event in commit.events:
        boss = evolve(boss, event, commit.t or 0)
    if boss is None:
        raise ValueError("a boss's stream cannot begin with an empty commit")
    return replace(boss, version=commit.version)


def evolve(boss: Boss | None, event: Event, t: int) -> Boss:
    if isinstance(event, events.BossAwoke):
        figures = event.phase, event.hp, event.max_hp, event.floors, event.max_stagger
        return Boss(event.boss, *figures, "waking", t, event.until)
    if boss is None:
        raise ValueError(f"a boss's stream cannot begin with {type(event).__name__}")
    match event:
        case Damaged():
            return replace(boss, hp=event.hp)
        case events.Shaken():
            return replace(boss, stagger=event.stagger)
        case events.Noticed():
            return replace(boss, readings=boss.readings | {event.hero: _reading(boss, event, t)})
        case events.Pursued():
            return replace(_taking(boss, "pursuing", t, t), target=event.target)
        case Telegraphed():
            return replace(
                _taking(boss, "attacking", t, event.strikes[-1].at),
                attack=event,
                target=event.target,
                combo=event.combo,
                recent=(*boss.recent[-1:], event.pattern),
            )
        case events.Reaimed() if boss.attack:
            attack = replace(boss.attack, area=event.areas[0], areas=event.areas)
            return replace(boss, attack=attack)
        case events.ComboLinked():
            return replace(_taking(boss, "linking", t, event.until), combo=boss.combo)
        case events.BossOpened():
            stagger = 0 if event.reason == "stagger" else boss.stagger
            return replace(_taking(boss, event.reason, t, event.until), stagger=stagger)
        case events.PhaseChanged():
            changing = _taking(boss, "changing", t, t + event.duration_ms)
            return replace(changing, phase=event.phase, stagger=0)
        case Died():
            return _taking(boss, "dead", t, t)
        case _:
            return boss


def _taking(boss: Boss, stance: Stance, since: int, until: int) -> Boss:
    return replace(boss, stance=stance, since=since, until=until, attack=None, combo=0)


def _reading(boss: Boss, seen: events.Noticed, t: int) -> Reading:
    old = boss.readings.get(seen.hero)
    band_since = old.band_since if old and old.band == seen.band else t
    stride_since = old.stride_since if old and old.stride == seen.stride else t
    return Reading(seen.band, band_since, seen.stride, stride_since)
