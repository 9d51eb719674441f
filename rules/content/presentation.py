"""How things look and sound. Only clients use these figures: none of them changes a fight."""

from typing import Annotated, Literal

from msgspec import Meta

from events.base import Value
from rules.text import Text

Color = Annotated[str, Meta(pattern="^#[0-9A-Fa-f]{6}$")]
Ms = Annotated[int, Meta(ge=0, le=600_000)]
Count = Annotated[int, Meta(gt=0, le=10_000)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Layer = Literal["ground", "attached", "projectile", "top", "ui"]
"""From the bottom up. Bodies are drawn between `ground` and `attached`."""


class Effect(Value, frozen=True, omit_defaults=True):
    """One thing that a skill shows. What is left out is the client's choice."""

    cue: str
    layer: Layer
    sprite: str | None = None
    fade: str | None = None
    colors: tuple[Color, ...] = ()
    """Passed through in order."""
    opacity_pct: Percent = 100
    particles: Count | None = None
    size_px: Count | None = None
    spacing_px: Count | None = None
    duration_ms: Ms | None = None
    period_ms: Ms | None = None


class SkillLook(Value, frozen=True):
    timeline: str
    effects: tuple[Effect, ...] = ()


class ClassLook(Value, frozen=True):
    color: Color
    accent: Color
    concept: Text


class Step(Value, frozen=True, omit_defaults=True):
    cue: str
    at_ms: Ms
    duration_ms: Ms = 0
    sound: str | None = None


class Fade(Value, frozen=True):
    in_ms: Ms
    out_ms: Ms


class Sprite(Value, frozen=True):
    file: str
    width: Count
    height: Count
    frames: Count = 1


class Notice(Value, frozen=True):
    text: Text
    """The client puts the name of the hero's class for `{class}`."""
    style: Literal["banner", "popup", "toast"]
    duration_ms: Ms
    sound: str | None = None
    timeline: str | None = None
    """Played before the text is shown."""


class Presentation(Value, frozen=True):
    classes: dict[str, ClassLook]
    skills: dict[str, SkillLook]
    notices: dict[str, Notice]
    timelines: dict[str, tuple[Step, ...]]
    fades: dict[str, Fade]
    sounds: dict[str, str]
    sprites: dict[str, Sprite]
