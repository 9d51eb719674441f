"""What must hold of the built-in figures. `make fights` and `make village` measure the rest."""

from itertools import pairwise

import pytest

from events.boss import Telegraphed
from events.combat import Damaged
from sagwan.game.village.content import MODES
from tests.support.outings import BossOuting, grown, ladder


@pytest.mark.parametrize("row", ladder("boss"), ids=lambda row: row.difficulty)
def test_the_boss_is_fair_at_each_difficulty(row):
    """A novice who heals is hit in every phase, and a blow from outside ends each one early."""
    fight = BossOuting(grown("dark_knight", row.level), difficulty=row.difficulty)
    for _ in range(3):
        fight.play("novice", seconds=15)
        fight.hit(10**7, "hero")
    assert {told.phase for told in fight.events(Telegraphed)} == {1, 2, 3}
    assert fight.events(Damaged, target="hero")
    assert [verdict.breaches for verdict in fight.audit() if not verdict.fair] == []


@pytest.mark.parametrize("mode", MODES)
def test_each_difficulty_is_harder_and_pays_more_than_the_one_before(mode):
    for easier, harder in pairwise(ladder(mode)):
        assert easier.hp_pct < harder.hp_pct
        assert easier.gold_pct < harder.gold_pct
        assert easier.xp_pct < harder.xp_pct
