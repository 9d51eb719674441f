"""Fair fights pass, and each kind of unfairness is caught and named."""

import copy
from functools import cache

import pytest
from msgspec.structs import replace

from events.boss import BallPickedUp, BlowLanded, DeathExplained, Telegraphed
from events.combat import Build, Damaged, Moved, Spawned, StatusApplied
from events.shapes import Circle
from tests.support.lair import NORCIEL, BossFight, with_boss
from tests.support.matches import party


def broken(fight):
    return {verdict.principle for verdict in fight.audit() if not verdict.fair}


@pytest.mark.parametrize(
    ("classes", "bot", "outcome"),
    [
        (["berserker"], "skilled", "victory"),
        (["ranger"], "skilled", "victory"),
        (["berserker"], "novice", "defeat"),
        (["ranger"], "novice", "defeat"),
        (["guardian", "archmage"], "skilled", "victory"),
        (["warrior", "sniper", "healer"], "skilled", "victory"),
        (["knight", "archer", "paladin", "dark_knight"], "skilled", "victory"),
    ],
)
def test_seeded_fights_are_fair_and_skill_decides_them(classes, bot, outcome):
    fight = BossFight(party(*classes), seed=7)
    assert (fight.play(bot), broken(fight)) == (outcome, set())
    assert outcome == "defeat" or 120_000 <= fight.t <= 360_000


def with_forms(change):
    return {
        "patterns": {
            id: replace(pattern, forms=tuple(map(change, pattern.forms)))
            for id, pattern in NORCIEL.patterns.items()
        }
    }


def with_phases(**changes):
    return {"phases": tuple(replace(phase, **changes) for phase in NORCIEL.phases)}


def with_patterns(*ids, **changes):
    return {"patterns": {id: replace(NORCIEL.patterns[id], **changes) for id in ids}}


def oversized(form):
    blows = [replace(b, hit=Circle(400)) if b.part == "impact" else b for b in form.blows]
    return replace(form, blows=tuple(blows))


UNFAIR_BOSSES = [
    (1, with_forms(lambda form: replace(form, windup_ms=250, variance_ms=0))),
    (1, with_forms(lambda form: replace(form, windup_ms=2500 - form.windup_ms))),
    (2, {"choice": replace(NORCIEL.choice, expected_pct=30)}),
    (5, with_patterns("dash", "sweep", forms=NORCIEL.patterns["dash"].forms)),
    (6, with_forms(oversized)),
    (6, with_patterns(*NORCIEL.patterns, track_pct=100)),
    (7, with_phases(rest_ms=200)),
    (7, {"combo_gap_ms": 50}),
    (7, with_phases(combo_pct=100) | {"max_combo": 6}),
    (8, with_phases(look=NORCIEL.phases[0].look)),
    (10, {"transition_ms": 8000}),
    (10, {"max_fetch_ms": 9000, "speed": 10}),
    (11, with_phases(damage_pct=100_000) | {"max_hit_pct": 60}),
]


@pytest.mark.parametrize(("principle", "changes"), UNFAIR_BOSSES)
def test_a_boss_that_slipped_past_the_content_check_is_caught(principle, changes):
    (hero,) = party("berserker")
    hero = replace(hero, stats=replace(hero.stats, hp=5000))
    fight = BossFight([hero], content=with_boss(**changes))
    fight.play("novice", seconds=130)
    assert principle in broken(fight)


@cache
def lost_fight():
    fight = BossFight(party("berserker"), seed=7)
    fight.play("novice")
    return fight


def _minion():
    return Spawned(
        "e1", "enemies", 0, 0, Build("imp", lost_fight().match.bodies["hero0"].build.stats)
    )


def _guard():
    return StatusApplied("hero0", "hero0", "invulnerable", "dodge", 0, 10**9)


TAMPERINGS = [
    (1, Damaged, lambda hit: [replace(hit, cause="ambush")]),
    (2, Telegraphed, lambda told: [replace(told, pattern="smash")]),
    (3, Telegraphed, lambda told: [Moved("boss", -900, 0), told]),
    (4, BlowLanded, lambda blow: [_guard(), blow]),
    (6, BlowLanded, lambda blow: [blow, Moved("hero0", 0, 0)]),
    (7, DeathExplained, lambda why: []),
    (9, DeathExplained, lambda why: [why, _minion()]),
    (12, BallPickedUp, lambda _: []),
]


@pytest.mark.parametrize(("principle", "kind", "instead"), TAMPERINGS)
def test_a_record_of_what_no_content_could_do_is_caught(principle, kind, instead):
    fight = copy.copy(lost_fight())
    assert broken(fight) == set()
    fight.commits = [
        replace(c, events=[x for e in c.events for x in (instead(e) if type(e) is kind else [e])])
        for c in fight.commits
    ]
    assert principle in broken(fight)


def test_a_fight_in_which_nothing_happened_has_nothing_to_measure():
    verdicts = BossFight(party("mage")).audit()
    assert [verdict.principle for verdict in verdicts if verdict.fair] == list(range(1, 13))
    assert verdicts[0].figures == {"patterns": 0, "shortestWindupMs": None}
