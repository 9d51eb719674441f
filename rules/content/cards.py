"""A row of the card table: seven columns that say what a card is, then its figures."""

from typing import Annotated, Literal

from msgspec import Meta

from events.base import Value
from rules.text import Text

MAX_LEVEL = 5

KINDS = {
    "active": Text("Active", "액티브"),
    "passive": Text("Passive", "패시브"),
    "awakening": Text("Awakening", "각성"),
}
CATEGORIES = {
    "active": {
        "projectile": Text("Projectile", "투사체"),
        "close_area": Text("Close area", "근접 범위"),
        "placed": Text("Placed", "설치 지속"),
        "summon": Text("Summon", "소환"),
        "status": Text("Status", "상태이상"),
        "special": Text("Special", "특수 판정"),
    },
    "passive": {
        "stat": Text("Stat", "스탯 상승"),
        "tempo": Text("Tempo", "주기 단축"),
        "survival": Text("Survival", "생존 강화"),
        "recovery": Text("Recovery", "회복형"),
        "resource": Text("Resource", "자원 확장"),
    },
    "awakening": {
        "scale_up": Text("Scale up", "스케일업"),
        "new_effect": Text("New effect", "새 효과"),
        "multi_fire": Text("Multi-fire", "다중 발동"),
        "wide_spread": Text("Wide spread", "광역 확산"),
    },
}
ELEMENTS = {
    "physical": Text("Physical", "물리"),
    "fire": Text("Fire", "화염"),
    "cold": Text("Cold", "냉기"),
    "lightning": Text("Lightning", "번개"),
    "dark": Text("Dark", "암흑"),
}
TAGS = ELEMENTS | {
    "melee": Text("Melee", "근접"),
    "ranged": Text("Ranged", "원거리"),
    "area": Text("Area", "범위"),
    "lasting": Text("Lasting", "지속"),
    "healing": Text("Healing", "회복"),
    "defense": Text("Defense", "방어"),
}
TERMS = KINDS | TAGS | {key: name for group in CATEGORIES.values() for key, name in group.items()}
"""Every word of the table. A cell may hold the id, or the name in either language."""

_WORDS = {word: key for key, name in TERMS.items() for word in (key, name.en, name.ko)}

Trigger = Literal["timer", "hit", "hurt", "kill"]
Stat = Literal[
    "damage_pct",
    "mastery_pct",
    "cooldown_pct",
    "area_pct",
    "projectiles",
    "crit_chance_pct",
    "crit_damage_pct",
    "mercy_ms",
    "armor_pct",
    "dodge_pct",
    "speed_pct",
    "xp_pct",
    "chest_per_mille",
]

# A figure is one value for every level, or a value for each.
Figure = tuple[Annotated[int, Meta(ge=0, le=10_000)], ...]
Few = tuple[Annotated[int, Meta(ge=0, le=20)], ...]
Several = tuple[Annotated[int, Meta(ge=1, le=20)], ...]
Share = tuple[Annotated[int, Meta(ge=0, le=100)], ...]
Degrees = tuple[Annotated[int, Meta(ge=0, le=360)], ...]
Reach = tuple[Annotated[int, Meta(ge=50, le=3000)], ...]
Span = tuple[Annotated[int, Meta(ge=0, le=20_000)], ...]
Interval = tuple[Annotated[int, Meta(ge=100, le=600_000)], ...]


class Card(Value, frozen=True, cache_hash=True):
    """docs/survivor.md explains each figure."""

    id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_]{1,32}$")]
    kind: Annotated[
        Literal["active", "passive", "awakening"], Meta(extra={"header": "분류", "words": _WORDS})
    ]
    name: Annotated[Text, Meta(extra={"header": {"ko": "이름", "en": "영문명"}})]
    category: Annotated[str, Meta(extra={"header": "카테고리", "words": _WORDS})]
    description: Annotated[Text, Meta(extra={"header": {"ko": "동작방식"}})]
    links: Annotated[
        tuple[Annotated[str, Meta(extra={"words": _WORDS})], ...],
        Meta(extra={"header": "시너지_또는_조건"}),
    ]
    """An active's or a passive's tags. For an awakening, its active and then its passives."""
    weight: Annotated[int, Meta(ge=0, le=10_000)] = 100

    trigger: Trigger | None = None
    cooldown_ms: Interval = (1500,)
    chance_pct: Share = (100,)

    form: Literal["shot", "charge", "sweep", "strike"] | None = None
    anchor: Literal["here", "foe", "escort"] | None = None
    range: Reach = (450,)
    radius: Figure = (0,)
    degrees: Degrees = (0,)
    speed: Reach = (700,)
    count: Several = (1,)
    copies: Several = (1,)
    duration_ms: Span = (0,)
    every_ms: Interval = (500,)
    bounces: Few = (0,)
    pierces: bool = False
    homes: bool = False
    lures: bool = False

    damage: Figure = (10,)
    crit_pct: Share = (0,)
    push: Figure = (0,)
    stun_ms: Span = (0,)
    status_ms: Span = (2000,)
    burn: Figure = (0,)
    slow_pct: Share = (0,)
    sap_pct: Share = (0,)
    frailty_pct: Figure = (0,)

    heal: Few = (0,)
    shield: Few = (0,)
    guard_ms: Span = (0,)
    haste_pct: Share = (0,)

    hearts: Few = (0,)
    stat: Stat | None = None
    amount: Figure = (0,)

    @property
    def active(self) -> str:
        """What an awakening comes from."""
        return self.links[0]

    @property
    def passives(self) -> tuple[str, ...]:
        """An awakening takes any one of these."""
        return self.links[1:]

    @property
    def max_level(self) -> int:
        return 1 if self.kind == "awakening" else MAX_LEVEL

    def figures(self) -> dict[str, tuple[int, ...]]:
        values = {name: getattr(self, name) for name in self.__struct_fields__ if name != "links"}
        return {name: value for name, value in values.items() if isinstance(value, tuple)}


def at(figure: tuple[int, ...], level: int) -> int:
    return figure[min(level, len(figure)) - 1]


def tags_of(card: Card, cards: dict[str, Card]) -> tuple[str, ...]:
    """An awakening keeps the tags of its active."""
    return cards[card.active].links if card.kind == "awakening" else card.links
