"""Warns of heroes whose class was taken out of the content."""

from collections import Counter

import structlog

from persistence.db.database import Database
from persistence.game import hero_classes
from persistence.projector.running import caught_up
from rules.content import Content

logger = structlog.get_logger()


async def warn_of_withdrawn_classes(database: Database, content: Content) -> None:
    """Waits for a running projector to catch up, which after a restore takes a whole rebuild."""
    try:
        await caught_up(database)
        counts = await database.read(hero_classes.count)
    except Exception as error:  # Play does not depend on projections.
        logger.warning("classes were not counted", error=str(error).partition("\n")[0])
        return
    affected: Counter[str] = Counter()
    for (base, path), heroes in counts.items():
        if base not in content.classes or (path and path not in content.advancements):
            affected[path or base] += heroes
    if affected:
        logger.warning(
            "some heroes have a class that is no longer in the content",
            heroes=affected.total(),
            classes=dict(sorted(affected.items())),
        )
