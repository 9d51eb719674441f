"""Runs the queries behind the dashboards."""

from ops.analytics.queries import EXPORT, Asked, aside
from ops.staff.calls import Call
from persistence.game.dashboards import VERSIONS, Cut, questions
from persistence.query import run_all

_LEVELS_ON_THE_WAY = (5, 10, 25)


async def dashboards(call: Call, cut: Cut) -> dict[str, Asked]:
    progression = call.world.content.progression
    milestones = {*_LEVELS_ON_THE_WAY, progression.advancement_level, progression.enhancement_level}
    wanted = questions(cut, sorted(milestones)) | {"versions": VERSIONS}

    def ask_all() -> dict[str, Asked]:
        found = run_all(
            call.database.url,
            [*wanted.values()],
            EXPORT,
            by_index=bool(cut.since),
            app=call.world.app,
        )
        answers = zip(wanted, found, strict=True)
        return {name: Asked(wanted[name], answer.columns, answer.rows) for name, answer in answers}

    return await aside(ask_all)
