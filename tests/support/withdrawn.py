from msgspec.structs import replace


def without(content, *class_ids):
    """The content after a designer has taken out classes, with their paths, skills and passives."""
    rows = content.classes | content.advancements
    gone = {id for id, row in rows.items() if {id, getattr(row, "base_class", id)} & {*class_ids}}
    skills = {skill for id in gone for skill in (rows[id].skill_w, rows[id].skill_e)}
    return replace(
        content,
        version="0000000090e0",
        classes={id: row for id, row in content.classes.items() if id not in gone},
        advancements={id: row for id, row in content.advancements.items() if id not in gone},
        skills={id: row for id, row in content.skills.items() if id not in skills},
        passives={id: row for id, row in content.passives.items() if row.hero_class not in gone},
    )
