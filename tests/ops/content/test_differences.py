from msgspec.structs import astuple, replace

from ops.content import builtin
from ops.content.differences import differences

CONTENT = builtin()


def changes(**tables):
    return [astuple(one) for one in differences(CONTENT, replace(CONTENT, **tables))]


def test_a_value_is_named_as_in_its_file():
    warrior = CONTENT.classes["warrior"]
    warrior = replace(warrior, attack_interval_ms=900, name=replace(warrior.name, ko="무사"))
    assert changes(classes=CONTENT.classes | {"warrior": warrior}) == [
        ("classes.warrior.name.ko", "changed", "전사", "무사"),
        ("classes.warrior.attack_interval_ms", "changed", "1000", "900"),
    ]


def test_a_new_row_in_a_table_without_ids_is_one_change():
    first, *others = CONTENT.waves
    [(place, kind, before, after)] = changes(waves=(first, replace(first, count=77), *others))
    assert (place, kind, before, '"count": 77' in after) == ("waves[2]", "added", None, True)


def test_rows_that_go_or_change_places_are_told():
    _, archer, third, *others = CONTENT.classes
    removed, moved = changes(classes={id: CONTENT.classes[id] for id in (third, archer, *others)})
    assert removed[:2] == ("classes.warrior", "removed")
    assert moved == ("classes", "reordered", f'["archer", "{third}"]', f'["{third}", "archer"]')
