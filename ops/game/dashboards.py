"""Runs the queries behind the dashboards."""

from ops.analytics.queries import Asked, answers
from ops.staff.calls import Call
from persistence.game.dashboards import VERSIONS, Cut, questions

_LEVELS_ON_THE_WAY = (5, 10, 25)


async def dashboards(call: Call, cut: Cut) -> dict[str, Asked]:
    progression = call.world.content.progression
    milestones = {*_LEVELS_ON_THE_WAY, progression.advancement_level, progression.enhancement_level}
    wanted = questions(cut, sorted(milestones)) | {"versions": VERSIONS}
    return await answers(call, wanted, by_index=bool(cut.since))
