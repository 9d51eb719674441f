"""Warns of heroes whose class was taken out of the content."""

from collections import Counter
from typing import TYPE_CHECKING

import structlog

from persistence.db.database import Database
from persistence.errors import first_line
from persistence.game import hero_classes
from persistence.projector.running import caught_up
from persistence.tasks import wait_at_most
from rules.content import Content
from rules.text import plural

if TYPE_CHECKING:
    from ops.staff.calls import Call

CATCH_UP_S = 2

logger = structlog.get_logger()


async def warn_of_withdrawn_classes(database: Database, content: Content) -> None:
    """Waits for a running projector to catch up, which after a restore takes a whole rebuild."""
    try:
        await caught_up(database)
        counts = await database.read(hero_classes.count)
    except Exception as error:  # Play does not depend on projections.
        logger.warning("classes were not counted", error=first_line(error))
        return
    if affected := _without_a_class(counts, content):
        logger.warning(
            "some heroes have a class that is no longer in the content",
            heroes=affected.total(),
            classes=dict(sorted(affected.items())),
        )


async def withdrawn_classes(call: "Call", content: Content) -> list[str]:
    try:
        await wait_at_most(CATCH_UP_S, caught_up(call.database))
        counts = await call.database.read(hero_classes.count)
    except Exception:  # A projection that is broken must not keep a fix from going live.
        return [call.words.say("The heroes of each class could not be counted.")]
    warning = plural(
        "{count:,} hero has the class {name}, which this content lacks.",
        "{count:,} heroes have the class {name}, which this content lacks.",
    )
    affected = sorted(_without_a_class(counts, content).items())
    return [call.words.say(warning, count=count, name=name) for name, count in affected]


def _without_a_class(counts: dict[tuple[str, str | None], int], content: Content) -> Counter[str]:
    affected: Counter[str] = Counter()
    for (base, path), heroes in counts.items():
        if base not in content.classes or (path and path not in content.advancements):
            affected[path or base] += heroes
    return affected
