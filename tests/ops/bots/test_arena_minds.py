import pytest

from events.combat import Damaged, Moved, SkillUsed
from tests.support.matches import CLASSES, Game, character, party


@pytest.mark.parametrize("kind", CLASSES)
def test_a_skilled_bot_uses_both_skills(kind):
    game = Game(party(kind))
    game.play(seconds=60)
    skills = character(kind).skills
    assert {cast.skill for cast in game.events(SkillUsed)} == {skills.w, skills.e}


@pytest.mark.parametrize("kinds", [CLASSES[:4], CLASSES[4::2], CLASSES[5::2]], ids="-".join)
def test_four_skilled_heroes_of_level_15_win_in_three_to_five_minutes(kinds):
    game = Game(party(*kinds))
    assert game.play() == "victory"
    assert 180_000 <= game.t <= 300_000
    assert all(0 <= moved.x <= 3000 and 0 <= moved.y <= 2000 for moved in game.events(Moved))


def test_a_novice_fights_but_takes_more_damage_than_a_skilled_bot():
    taken = {}
    for level in ("skilled", "novice"):
        game = Game(party("archer"))
        game.play(level, seconds=60)
        assert game.events(SkillUsed)
        taken[level] = sum(hit.amount for hit in game.events(Damaged, target="hero0"))
    assert taken["novice"] > taken["skilled"]


def test_the_same_seed_gives_the_same_match():
    one, two = (Game(party("sniper", "archmage"), seed=5) for _ in range(2))
    one.play("novice", seconds=30)
    two.play("novice", seconds=30)
    assert one.log == two.log
