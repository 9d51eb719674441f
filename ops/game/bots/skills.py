"""When a skill is worth using. Bots read that from its steps, so they can play a designer's too."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from events.shapes import Circle, Cone
from rules.combat.commands import UseSkill
from rules.combat.geometry import Point, distance, shifted
from rules.combat.state import Body
from rules.content import Content
from rules.content.combat import Skill
from rules.content.parts import Area, Dash, Heal, Regen, Shoot, Step, Trail

_SIGHT = 400
_CLOSE_FIGHT = 250
_UNDER_ATTACK = 150


def _ready(me: Body, t: int, content: Content) -> Iterator[tuple[Literal["w", "e"], Skill]]:
    if me.build.skills and me.is_free(t):
        if me.is_ready(me.build.skills.e, t):
            yield "e", content.skills[me.build.skills.e]
        if me.is_ready(me.build.skills.w, t):
            yield "w", content.skills[me.build.skills.w]


def choose_skill(
    me: Body, t: int, target: Point, allies: Sequence[Body], content: Content
) -> UseSkill | None:
    """The first ready skill that would reach the target, or would help a party in a fight."""
    gap = distance(me.motion.place(t), target)
    for slot, skill in _ready(me, t, content):
        if all(_heals(step) for step in skill.steps):
            useful = gap <= _UNDER_ATTACK or any(4 * one.hp < 3 * one.max_hp for one in allies)
        else:
            useful = gap <= max(_reach(step) for step in skill.steps)
        if useful:
            return UseSkill(slot, *target)
    return None


def wild_cast(
    me: Body, t: int, target: Point, whim: Callable[[int, str, int], int], content: Content
) -> UseSkill | None:
    """A novice remembers a ready skill one time in six, and aims up to 150 px wide."""
    action = None
    for slot, _skill in _ready(me, t, content):
        if whim(t, slot, 6) == 0:
            miss = whim(t, "x", 301) - 150, whim(t, "y", 301) - 150
            action = UseSkill(slot, *shifted(target, miss))
    return action


def _heals(step: Step) -> bool:
    return isinstance(step, Area) and any(isinstance(one, Heal | Regen) for one in step.effects)


def _reach(step: Step) -> int:
    match step:
        case Dash():
            return step.distance
        case Shoot():
            return step.range
        case Trail():
            return 0
        case Area(around="caster", shape=Circle(radius) | Cone(radius)):
            return radius
        case Area(around="caster"):
            return _CLOSE_FIGHT
        case _:
            return _SIGHT
