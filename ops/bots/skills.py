"""When a skill is worth using. Bots read that from its steps, so they can play a designer's too."""

from collections.abc import Iterator
from typing import Literal

from events.shapes import Circle, Cone
from rules.combat.commands import UseSkill
from rules.combat.geometry import Point, distance
from rules.combat.state import Body
from rules.content import Content
from rules.content.combat import Skill
from rules.content.parts import Area, Dash, Heal, Regen, Shoot, Step, Trail

_SIGHT = 400
_CLOSE_FIGHT = 250
_UNDER_ATTACK = 150


def ready_skills(me: Body, t: int, content: Content) -> Iterator[tuple[Literal["w", "e"], Skill]]:
    if me.build.skills and me.is_free(t):
        if me.is_ready(me.build.skills.e, t):
            yield "e", content.skills[me.build.skills.e]
        if me.is_ready(me.build.skills.w, t):
            yield "w", content.skills[me.build.skills.w]


def choose_skill(
    me: Body, t: int, target: Point, party_hurt: bool, content: Content
) -> UseSkill | None:
    """The first ready skill that would reach the target, or would help a party in a fight."""
    gap = distance(me.motion.place(t), target)
    for slot, skill in ready_skills(me, t, content):
        if all(_heals(step) for step in skill.steps):
            useful = party_hurt or gap <= _UNDER_ATTACK
        else:
            useful = gap <= max(_reach(step) for step in skill.steps)
        if useful:
            return UseSkill(slot, *target)
    return None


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
