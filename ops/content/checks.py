"""What must hold between the tables of heroes."""

from collections.abc import Iterator

from ops.files.cells import did_you_mean
from rules.content import Content


def hero_problems(content: Content) -> Iterator[tuple[str, str | None, str, str]]:
    """Each is a table, a row's id, a field and a message."""
    for path in content.advancements.values():
        if path.base_class not in content.classes:
            advice = did_you_mean(path.base_class, content.classes)
            yield "advancements", path.id, "base_class", f"{path.base_class!r} is unknown; {advice}"
        if path.id in content.classes:
            yield "advancements", path.id, "id", f"{path.id!r} is also the id of a base class"

    levels = content.progression
    # A hero is born at level 1, and so would never cross it and hear that advancement is open.
    if levels.advancement_level < 2:
        yield "progression", None, "advancement_level", "must be at least 2"
    if levels.enhancement_level < levels.advancement_level:
        message = f"must be at least advancement_level, {levels.advancement_level}"
        yield "progression", None, "enhancement_level", message
    if levels.level_cap < levels.enhancement_level:
        message = f"must be at least enhancement_level, {levels.enhancement_level}"
        yield "progression", None, "level_cap", message
