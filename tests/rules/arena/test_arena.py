import pytest
from msgspec.structs import replace

from events.arena import WaveCleared, WaveStarted
from events.character import Stats
from events.combat import Damaged, Died, Respawned, Spawned
from events.match import MatchEnded, XpAwarded
from rules import match as rules
from rules.content.arena import Squad
from rules.content.checks import Problem, problems
from tests.support.matches import CLASSES, CONTENT, Game, Yard, party


def with_waves(*squads):
    return replace(CONTENT, waves=squads)


def test_there_are_ten_waves_that_grow_in_number_and_kind():
    waves = [[squad for squad in CONTENT.waves if squad.wave == n] for n in range(1, 11)]
    sizes = [sum(squad.count for squad in wave) for wave in waves]
    kinds = [len(wave) for wave in waves]
    assert sum(kinds) == len(CONTENT.waves)
    assert sizes == sorted(set(sizes))
    assert kinds == sorted(kinds)
    assert (kinds[0], kinds[-1]) == (1, 4)


@pytest.mark.parametrize(
    ("enemy", "stats"),
    [
        ("melee", Stats(100, 15, 1000, 135, 60)),
        ("ranged", Stats(70, 18, 800, 144, 150)),
        ("knight", Stats(280, 18, 1200, 117, 70)),
        ("mage", Stats(55, 30, 1500, 126, 180)),
    ],
)
def test_an_enemy_closes_in_and_attacks_at_its_own_pace(enemy, stats):
    game = Game(party("knight", level=1), content=with_waves(Squad(1, enemy, 1, 50, 50)))
    game.wait(10_000)
    assert game.events(Spawned, team="enemies")[0].build.stats == stats
    (first, amount), (second, _), *_ = game.amounts(Damaged, target="hero0")
    assert (amount, second - first) == (stats.attack, stats.attack_interval_ms)


@pytest.mark.parametrize(("players", "hp"), [(1, 100), (2, 150), (3, 200), (4, 250)])
def test_enemy_hp_grows_with_the_party(players, hp):
    game = Game(party(*["mage"] * players))
    game.wait(1100)
    assert game.match.team("enemies")[0].hp == hp


@pytest.mark.parametrize("kind", CONTENT.classes)
def test_a_new_hero_who_only_stands_there_is_in_a_fight_within_ten_seconds(kind):
    game = Game(party(kind, level=1))
    game.wait(10_000)
    assert game.events(Damaged, target="hero0")
    assert game.events(Damaged, source="hero0")


def test_each_wave_pays_every_hero_once_and_the_last_is_victory():
    content = with_waves(
        Squad(1, "melee", 2, 50, 3000), Squad(1, "mage", 1, 50, 50), Squad(2, "knight", 1, 50, 50)
    )
    game = Game(party("ranger", "ranger", "mage"), content=content)
    game.commit([Damaged("test", "hero2", 230, 0, 230, "test")])
    assert game.play() == "victory"
    assert [(wave.wave, wave.enemies) for wave in game.events(WaveStarted)] == [(1, 3), (2, 1)]
    cleared = [t for t, _ in game.timed(WaveCleared)]
    for hero in ("hero0", "hero1", "hero2"):
        assert game.amounts(XpAwarded, hero=hero) == list(zip(cleared, [50, 25], strict=True))
    assert game.log[-1][1][-1] == MatchEnded("victory")
    assert all(body.motion.still for body in game.match.bodies.values())


def test_a_hero_returns_three_times_whole_and_briefly_invulnerable_and_then_it_is_defeat():
    yard = Yard("mage")
    yard.dummy(900, attack=1000, reach=900)
    yard.wait(40_000)
    assert [t for t, _ in yard.timed(Died)] == [50, 12_050, 24_050, 36_050]
    assert [(t, back.hp) for t, back in yard.timed(Respawned)] == [
        (t, 230) for t in (10_050, 22_050, 34_050)
    ]
    assert yard.timed(MatchEnded) == [(36_050, MatchEnded("defeat"))]


def test_a_hero_who_leaves_while_fallen_does_not_return():
    yard = Yard("mage", *party("mage"))
    yard.put("hero0", -1000)
    yard.dummy(500, attack=1000, reach=500)
    yard.tick()
    yard.commit(rules.remove_hero(yard.match, yard.t, "hero", yard.content))
    yard.wait(11_000)
    assert (len(yard.events(Died)), yard.events(Respawned)) == (1, [])


@pytest.mark.parametrize("kind", CLASSES)
def test_an_idle_hero_loses(kind):
    assert Game(party(kind)).play("idle") == "defeat"


def test_tables_that_name_what_is_missing_are_caught():
    warrior = replace(CONTENT.classes["warrior"], skill_e="nap")
    broken = replace(
        with_waves(Squad(1, "melee", 1, 50, 50), Squad(3, "dragon", 1, 50, 50)),
        classes=CONTENT.classes | {"warrior": warrior},
        passives={"bulwark": replace(CONTENT.passives["bulwark"], hero_class="wall")},
    )
    assert list(problems(CONTENT)) == []
    assert list(problems(broken)) == [
        Problem("classes", "warrior", "skill_e", "there is no skill 'nap'"),
        Problem("passives", "bulwark", "hero_class", "there is no class 'wall'"),
        Problem("waves", 1, "enemy", "there is no enemy 'dragon'"),
        Problem("waves", 1, "wave", "wave 2 is missing before it"),
    ]
