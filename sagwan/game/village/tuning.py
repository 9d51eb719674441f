"""What a difficulty and a player's traits do to the content of one match."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from sagwan import Value
from sagwan.game.village.content import Difficulty, Mode, difficulty_of

T = TypeVar("T", bound=Struct)


class Tuning(Value):
    mode: Mode
    difficulty: int = 1
    bonuses: tuple[tuple[str, int], ...] = ()
    banished: tuple[str, ...] = ()


def tuned(content: Any, tuning: Tuning) -> Any:
    row = difficulty_of(content, tuning.mode, tuning.difficulty)
    assert row is not None, "a match keeps the content that it began with"
    match tuning.mode:
        case "arena":
            return replace(content, enemies=_harder(content.enemies, row, xp=row.xp_pct))
        case "boss":
            return _boss(content, row)
        case "survivor":
            return _run(content, row, tuning)


def _boss(content: Any, row: Difficulty) -> Any:
    """Its timing stays as it is, and with that all that makes it fair."""
    sheet, hp = content.boss.roster[content.boss.opponent], row.hp_pct
    sheet = replace(
        _scaled(sheet, speed=row.speed_pct),
        stagger=_scaled(sheet.stagger, gauge=hp, per_parry=hp, per_stun_second=hp),
        phases=tuple(
            _scaled(phase, hp=hp, damage_pct=row.attack_pct, xp=row.xp_pct)
            for phase in sheet.phases
        ),
    )
    return replace(content, boss=replace(content.boss, roster={sheet.id: sheet}))


def _run(content: Any, row: Difficulty, tuning: Tuning) -> Any:
    survivor, cards, own = content.survivor, content.cards, content.survivor.hero.bonuses
    bonuses = own | {stat: own.get(stat, 0) + amount for stat, amount in tuning.bonuses}
    growth = _scaled(survivor.growth, class_xp_pct=row.xp_pct, victory_class_xp=row.xp_pct)
    return replace(
        content,
        spirits=_harder(content.spirits, row),
        survivor=replace(survivor, hero=replace(survivor.hero, bonuses=bonuses), growth=growth),
        cards=cards | {card: replace(cards[card], weight=0) for card in tuning.banished},
    )


def _harder(enemies: Mapping[str, T], row: Difficulty, **more: int) -> dict[str, T]:
    percentages = {"hp": row.hp_pct, "attack": row.attack_pct, "speed": row.speed_pct} | more
    return {id: _scaled(enemy, **percentages) for id, enemy in enemies.items()}


def _scaled(row: T, **percentages: int) -> T:
    """Rounds half up, and takes no figure down to nothing."""
    old = {name: getattr(row, name) for name in percentages}
    new = {
        name: (old[name] * pct + 50) // 100 or min(1, old[name])
        for name, pct in percentages.items()
    }
    return replace(row, **new)
