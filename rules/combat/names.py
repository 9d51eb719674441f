"""The ids of bodies. A hero's body has the hero's own id, which an import may have chosen."""

_ENEMY_MARK = "#"


def enemy_id(serial: int) -> str:
    return f"{_ENEMY_MARK}{serial}"


def is_reserved(hero_id: str) -> bool:
    """Whether a monster may have this id, so that no hero can."""
    return hero_id == "boss" or (hero_id.startswith(_ENEMY_MARK) and hero_id[1:].isdecimal())
