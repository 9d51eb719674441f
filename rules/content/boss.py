"""The figures behind a boss: its phases, its patterns and the blows that they are made of."""

from typing import Annotated

from msgspec import Meta, field

from events.base import Value
from events.boss import Band, Habit
from events.shapes import Line, Px, Shape
from rules.content.heroes import Positive
from rules.content.parts import Amount, Chance, Count
from rules.content.presentation import Color
from rules.text import Text

Ticks = Annotated[int, Meta(ge=0, le=600_000, multiple_of=50)]
"""In ms. A warning promises an exact moment, so a boss's times are whole ticks."""
SomeTicks = Annotated[int, Meta(ge=50, le=600_000, multiple_of=50)]
Cue = Annotated[str, Meta(min_length=1)]


class _Blow(Value, frozen=True, kw_only=True):
    part: Cue
    name: Text
    avoid: Text
    """Completes "... would have avoided it" and "... 피할 수 있었습니다"."""
    damage: Positive
    after_ms: Ticks = 0
    """From the end of the wind-up, or from the landing of the blow before."""


class Swing(_Blow, frozen=True, tag="swing"):
    """Hits an area `ahead` of where the boss stands by then."""

    shown: Shape
    hit: Shape
    ahead: Amount = 0


class Charge(_Blow, frozen=True, tag="charge"):
    """The boss runs straight to `beyond` its target, but no further than the line is long."""

    shown: Line
    hit: Line
    travel_ms: SomeTicks
    beyond: Amount = 0


class Hurl(_Blow, frozen=True, tag="hurl"):
    """The ball flies to `beyond` the target, hits an area, and stays there."""

    shown: Shape
    hit: Shape
    travel_ms: SomeTicks
    beyond: Amount = 0


Blow = Swing | Charge | Hurl


class Suction(Value, frozen=True):
    radius: Px
    speed: Px


class Form(Value, frozen=True):
    """What a pattern does from one phase on."""

    from_phase: Count
    windup_ms: Ticks
    blows: Annotated[tuple[Blow, ...], Meta(min_length=1)]
    variance_ms: Ticks = 0

    @property
    def damage(self) -> int:
        return max(blow.damage for blow in self.blows)

    @property
    def outline(self) -> list[tuple[type, type]]:
        """The form without its numbers."""
        return [(type(blow), type(blow.shown)) for blow in self.blows]


class Pattern(Value, frozen=True):
    id: str
    name: Text
    motion: Cue
    sound: Cue
    weights: dict[Band, Amount]
    """The pattern belongs to the group of each distance that is named here."""
    track_pct: Chance
    forms: Annotated[tuple[Form, ...], Meta(min_length=1)]
    habit_pct: dict[Habit, Amount] = field(default_factory=dict)
    uses_ball: bool = False
    suction: Suction | None = None

    def form_in(self, phase: int) -> Form | None:
        begun = [form for form in self.forms if form.from_phase <= phase]
        return max(begun, key=lambda form: form.from_phase, default=None)


class Look(Value, frozen=True):
    image: Cue
    glow: Color
    music: Cue
    field: Color
    hp_bar: Color
    warning: Color
    """The colour of areas on the ground."""
    tone: Cue
    """Ends the name of every warning's sound."""


class Phase(Value, frozen=True):
    name: Text
    hp: Positive
    damage_pct: Positive
    combo_pct: Chance
    rest_ms: SomeTicks
    xp: Amount
    look: Look


class Choice(Value, frozen=True):
    close_px: Px
    mid_px: Px
    expected_pct: Chance
    repeat_pct: Chance
    """What is left of the weight of the pattern that was used last."""
    glance_ms: SomeTicks
    kiting_ms: Ticks
    camping_ms: Ticks


class Stagger(Value, frozen=True):
    """A point of damage fills the gauge by one."""

    gauge: Positive
    per_parry: Amount
    per_stun_second: Amount
    duration_ms: SomeTicks


class BossSheet(Value, frozen=True, omit_defaults=True):
    # Defaults are left out, so that a folder without them keeps its content version.
    id: str
    name: Text
    width: Px
    height: Px
    radius: Px
    speed: Px
    party_pct: Annotated[tuple[Positive, ...], Meta(min_length=4, max_length=4)]
    """HP and the stagger gauge, for one to four players."""
    waking_ms: Ticks
    transition_ms: SomeTicks
    max_fetch_ms: SomeTicks
    max_combo: Count
    combo_gap_ms: Ticks
    max_hit_pct: Annotated[int, Meta(gt=0, le=100)]
    choice: Choice
    stagger: Stagger
    phases: Annotated[tuple[Phase, ...], Meta(min_length=1)]
    patterns: dict[str, Pattern]
    class_pct: dict[str, Positive] = field(default_factory=dict)
    """HP and the stagger gauge against a class, or 100. A party has the mean of its heroes'."""

    def form_of(self, pattern: str, phase: int) -> Form:
        form = self.patterns[pattern].form_in(phase)
        assert form is not None, "a boss chooses only among the patterns of its phase"
        return form

    def forms_in(self, phase: int) -> dict[str, Form]:
        forms = {id: pattern.form_in(phase) for id, pattern in self.patterns.items()}
        return {id: form for id, form in forms.items() if form is not None}

    def new_in(self, phase: int) -> list[str]:
        """The patterns that a phase adds, or changes in more than numbers."""
        old, new = self.forms_in(phase - 1), self.forms_in(phase)
        return [id for id, form in new.items() if id not in old or form.outline != old[id].outline]


class Bosses(Value, frozen=True):
    opponent: str
    """The one that new matches are played against."""
    roster: dict[str, BossSheet]
