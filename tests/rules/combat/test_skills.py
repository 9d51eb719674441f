"""Each skill against the figures of the class document.

Attack: warrior 45, archer 40, knight 40, mage 60; berserker 68, guardian 50, sniper 64, ranger 48,
paladin 46, dark knight 56, archmage 102, healer 63.
"""

from itertools import pairwise

import pytest

from events.combat import Absorbed, Attacked, Damaged, Healed, Landed, Launched, StatusApplied
from tests.support.matches import CONTENT, Yard, character

COOLDOWNS_S = {
    "warrior": {"charge": 5, "berserk": 30},
    "archer": {"piercing_arrow": 8, "arrow_rain": 30},
    "knight": {"shield_charge": 6, "iron_defense": 35},
    "mage": {"fireball": 7, "meteor": 40},
    "berserker": {"blood_rush": 6, "rage": 45},
    "guardian": {"guardian_rush": 8, "shield": 40},
    "sniper": {"backflip_shot": 5, "snipe": 30},
    "ranger": {"multi_arrow": 5, "arrow_storm": 35},
    "paladin": {"holy_charge": 8, "divine_light": 60},
    "dark_knight": {"shadow_slash": 8, "dark_blade": 40},
    "archmage": {"inferno": 7, "meteor_shower": 50},
    "healer": {"healing_light": 7, "spring_of_life": 45},
}


def friend(id="friend"):
    """400 HP, and no passive yet."""
    return character("warrior", level=1, id=id)


def hits(yard, cause):
    return {hit.target: hit.amount for hit in yard.events(Damaged, cause=cause)}


def spans(yard, kind, target):
    return [(s.since, s.until) for s in yard.events(StatusApplied, kind=kind, target=target)]


def blows_on(yard, target):
    return [hit.amount for hit in yard.events(Damaged, target=target)]


@pytest.mark.parametrize("kind", COOLDOWNS_S)
@pytest.mark.parametrize("slot", "we")
def test_a_skill_is_refused_until_its_cooldown_is_over(kind, slot):
    skill, seconds = list(COOLDOWNS_S[kind].items())["we".index(slot)]
    yard = Yard(kind)
    assert yard.cast(slot)[0].skill == skill
    yard.t = seconds * 1000 - 50
    assert yard.cast(slot).code == "ON_COOLDOWN"
    yard.tick()
    assert yard.cast(slot)[0].skill == skill


@pytest.mark.parametrize(
    ("kind", "skill", "length", "width", "damage"),
    [
        ("warrior", "charge", 200, 50, 68),
        ("knight", "shield_charge", 150, 60, 55),
        ("berserker", "blood_rush", 300, 50, 68),
        ("guardian", "guardian_rush", 250, 60, 64),
        ("paladin", "holy_charge", 250, 60, 77),
        ("dark_knight", "shadow_slash", 250, 50, 84),
    ],
)
def test_a_dash_moves_from_50_to_500_ms_and_hits_its_path_at_550(
    kind, skill, length, width, damage
):
    yard = Yard(kind)
    on_path = [yard.dummy(10, width // 2), yard.dummy(length, -width // 2)]
    for x, y in [(100, width // 2 + 1), (length + 1, 0), (-1, 0)]:
        yard.dummy(x, y)
    yard.cast("w")
    yard.wait(50)
    assert yard.offset("hero") == (0, 0)
    yard.wait(450)
    assert yard.offset("hero") == (length, 0)
    yard.wait(500)
    assert yard.offset("hero") == (length, 0)
    assert hits(yard, skill) == dict.fromkeys(on_path, damage)
    assert {t for t, _ in yard.timed(Damaged, cause=skill)} == {550}


def dashed_through_one(kind, *allies):
    yard = Yard(kind, *allies)
    yard.wound("hero", 100)
    foe = yard.dummy(100)
    yard.cast("w")
    yard.wait(550)
    return yard, foe


def test_charge_ends_in_two_seconds_of_invulnerability():
    yard, _ = dashed_through_one("warrior")
    yard.dummy(200, 100, attack=10, reach=100)
    yard.wait(2500)
    assert spans(yard, "invulnerable", "hero") == [(550, 2550)]
    assert yard.amounts(Damaged, target="hero", cause="basic") == [(2600, 10)]


@pytest.mark.parametrize(("kind", "ms"), [("knight", 2000), ("guardian", 2000), ("paladin", 1500)])
def test_the_shield_dashes_stun(kind, ms):
    yard = Yard(kind)
    foe = yard.dummy(100, attack=10, reach=1000)
    yard.cast("w")
    yard.wait(3000)
    assert [t for t, _ in yard.timed(Attacked, source=foe)][:2] == [50, 550 + ms]


@pytest.mark.parametrize(
    ("kind", "skill", "stolen"),
    [("berserker", "blood_rush", 34), ("dark_knight", "shadow_slash", 25)],
)
def test_the_bloody_dashes_heal_for_their_share_of_the_damage(kind, skill, stolen):
    yard, _ = dashed_through_one(kind)
    assert yard.amounts(Healed, cause=skill) == [(550, stolen)]


def test_guardian_rush_raises_a_shield_of_a_fifth_of_max_hp_for_three_seconds():
    yard, _ = dashed_through_one("guardian")
    yard.dummy(250, 200, attack=100, reach=200)
    yard.wait(1100)
    assert spans(yard, "shield", "hero") == [(550, 3550)]
    assert yard.amounts(Absorbed) == [(600, 70), (1600, 128 - 70)]
    assert yard.amounts(Damaged, target="hero", cause="basic") == [(1600, 12)]


def test_holy_charge_heals_allies_within_150_px_of_where_it_ends():
    yard = Yard("paladin", friend("near"), friend("far"))
    for ally, x in [("near", 400), ("far", 401), ("hero", 0)]:
        yard.put(ally, x)
        yard.wound(ally, 100)
    yard.cast("w")
    yard.wait(550)
    assert {heal.target: heal.amount for heal in yard.events(Healed)} == {"hero": 77, "near": 40}


def test_berserk_gives_attack_speed_and_lifesteal_for_ten_seconds():
    yard = Yard("warrior", level=1)
    yard.wound("hero", 1)
    foe = yard.dummy(50)
    yard.cast("e")
    yard.wait(11_000)
    assert blows_on(yard, foe) == [68] * 13 + [45]
    assert yard.events(Attacked)[0].ready_at == 50 + 769
    assert yard.events(Healed)[0].amount == 34


def test_rage_doubles_attack_and_its_speed_and_costs_half_as_much_damage_again():
    yard = Yard("berserker")
    foe = yard.dummy(50, attack=10, reach=50)
    yard.cast("e")
    yard.wait(10_050)
    assert blows_on(yard, foe) == [136] * 26
    assert blows_on(yard, "hero") == [15] * 10 + [10]


def test_iron_defense_heals_a_fifth_and_stops_70_percent_for_five_seconds():
    yard = Yard("knight", level=1)
    yard.wound("hero", 200)
    foe = yard.dummy(200, attack=100, reach=200)
    yard.cast("e")
    yard.wait(5050)
    assert yard.amounts(Healed) == [(50, 110)]
    assert [hit.amount for hit in yard.events(Damaged, source=foe)] == [30] * 5 + [100]


def test_shield_halves_the_damage_of_all_allies_for_five_seconds():
    yard = Yard("guardian", friend())
    yard.put("friend", -1400)
    yard.dummy(-1300, attack=40, reach=100)
    yard.dummy(100, attack=40, reach=100)
    yard.cast("e")
    yard.wait(5050)
    assert blows_on(yard, "friend") == [20] * 5 + [40]
    assert blows_on(yard, "hero") == [14] * 5 + [28]


def test_piercing_arrow_hits_everything_once_along_300_px():
    yard = Yard("archer")
    in_line = [yard.dummy(x) for x in (40, 200, 300)]
    yard.dummy(305)
    yard.cast("w")
    yard.wait(1000)
    assert [(hit.target, hit.amount) for hit in yard.events(Damaged, cause="piercing_arrow")] == [
        (foe, 60) for foe in in_line
    ]


@pytest.mark.parametrize(
    ("kind", "slot", "skill", "radius", "damage", "lands_at"),
    [
        ("archer", "e", "arrow_rain", 150, 80, 150),
        ("mage", "w", "fireball", 80, 108, 650),
        ("mage", "e", "meteor", 150, 180, 3000),
        ("archmage", "w", "inferno", 120, 255, 650),
    ],
)
def test_a_blast_hits_a_circle_around_the_aim(kind, slot, skill, radius, damage, lands_at):
    yard = Yard(kind)
    inside = yard.dummy(400, radius)
    yard.dummy(400, -radius - 1)
    yard.cast(slot, 400)
    yard.wait(lands_at)
    assert hits(yard, skill) == {inside: damage}
    assert yard.amounts(Damaged, cause=skill) == [(lands_at, damage)]


def test_inferno_bursts_on_the_first_foe_and_burns_it_for_three_seconds():
    yard = Yard("archmage")
    yard.dummy(200)
    yard.dummy(400)
    yard.cast("w", 400)
    yard.wait(5000)
    assert yard.amounts(Damaged, cause="inferno") == [
        (400, 255),
        (1400, 20),
        (2400, 20),
        (3400, 20),
    ]


def test_backflip_shot_leaps_back_shoots_500_px_ahead_and_quickens():
    yard = Yard("sniper")
    foe = yard.dummy(440, 10)
    yard.dummy(300, 11)
    yard.cast("w")
    yard.wait(1000)
    assert yard.offset("hero") == (-150, 0)
    assert hits(yard, "backflip_shot") == {foe: 128}
    yard.press(move=(0, 1))
    assert yard.match.bodies["hero"].motion.vy == 257
    yard.wait(1950)
    assert yard.match.bodies["hero"].motion.vy == 198


def test_snipe_roots_for_three_seconds_and_hits_its_mark_at_3100_ms():
    yard = Yard("sniper")
    mark, other = yard.dummy(600), yard.dummy(500)
    yard.cast("e", 590)
    yard.put(mark, -600)
    yard.put(other, 590)
    yard.press(move=(0, 1))
    yard.wait(2950)
    assert yard.offset("hero") == (0, 0)
    yard.wait(100)
    assert [(t, hit.target, hit.amount) for t, hit in yard.timed(Damaged)] == [(3100, mark, 640)]


def test_snipe_takes_another_foe_when_its_mark_has_left_the_screen():
    yard = Yard("sniper")
    mark, other = yard.dummy(600), yard.dummy(-500)
    yard.cast("e", 600)
    yard.put(mark, 641)
    yard.wait(3100)
    assert hits(yard, "snipe") == {other: 640}


def test_multi_arrow_fans_five_piercing_arrows_over_60_degrees():
    yard = Yard("ranger")
    places = [(217, -125), (241, -65), (250, 0), (241, 65), (217, 125), (280, 0)]
    in_fan = [yard.dummy(*place) for place in places]
    yard.dummy(250, 30)
    yard.cast("w")
    yard.wait(1000)
    assert hits(yard, "multi_arrow") == dict.fromkeys(in_fan, 48)
    assert yard.match.projectiles == ()


def test_arrow_storm_triples_attack_speed_for_five_seconds():
    yard = Yard("ranger")
    yard.dummy(100)
    yard.cast("e")
    yard.wait(6000)
    intervals = [b.ready_at - a.ready_at for a, b in pairwise(yard.events(Attacked))]
    assert intervals == [179] * 27 + [536] * 2


def test_divine_light_heals_all_allies_by_30_percent_and_shields_them_for_three_seconds():
    yard = Yard("paladin", friend(), friend("fallen"))
    yard.put("friend", -1400)
    for ally, hp in [("hero", 1), ("friend", 1), ("fallen", 0)]:
        yard.wound(ally, hp)
    yard.cast("e")
    yard.tick()
    assert {heal.target: heal.amount for heal in yard.events(Healed)} == {
        "hero": 231,
        "friend": 120,
    }
    assert (
        spans(yard, "invulnerable", "hero") == spans(yard, "invulnerable", "friend") == [(0, 3000)]
    )


def test_dark_blade_is_ten_hits_of_a_quarter_within_200_px():
    yard = Yard("dark_knight")
    yard.dummy(-200)
    yard.dummy(201)
    yard.cast("e")
    yard.wait(6000)
    assert yard.amounts(Damaged) == [(t, 14) for t in range(200, 5000, 500)]


def test_meteor_shower_drops_ten_meteors_on_the_screen_500_ms_apart():
    yard = Yard("archmage")
    yard.cast("e")
    yard.tick()
    first = yard.events(Launched)[0]
    x, y = first.x - Yard.HOME[0], first.y - Yard.HOME[1]
    inside = yard.dummy(x + 100, y)
    yard.dummy(x - 101, y)
    yard.wait(750)
    assert hits(yard, "meteor_shower") == {inside: 306}
    yard.wait(5000)
    assert [t for t, _ in yard.timed(Landed)] == list(range(800, 5500, 500))
    places = {(one.x - Yard.HOME[0], one.y - Yard.HOME[1]) for one in yard.events(Landed)}
    assert len(places) == 10
    assert all(abs(x) <= 640 and abs(y) <= 360 for x, y in places)


def test_healing_light_hurts_foes_and_heals_allies_in_a_cone_of_90_degrees():
    yard = Yard("healer", friend("ahead"), friend("behind"))
    for ally, x in [("ahead", 200), ("behind", -200)]:
        yard.put(ally, x)
        yard.wound(ally, 100)
    inside = yard.dummy(140, 140)
    yard.dummy(135, -140)
    yard.dummy(201)
    yard.cast("w")
    yard.wait(150)
    assert hits(yard, "healing_light") == {inside: 63}
    assert [(heal.target, heal.amount) for heal in yard.events(Healed)] == [("ahead", 60)]


def test_spring_of_life_heals_all_allies_by_5_percent_a_second_for_15_seconds():
    yard = Yard("healer", friend())
    yard.put("friend", -1400)
    yard.wound("friend", 1)
    yard.cast("e")
    yard.wait(17_000)
    assert yard.amounts(Healed) == [(t, 20) for t in range(1000, 15_001, 1000)]


def test_this_file_covers_every_skill():
    assert {skill for skills in COOLDOWNS_S.values() for skill in skills} == set(CONTENT.skills)
