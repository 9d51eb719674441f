import re
from zoneinfo import ZoneInfo

import pytest

from events import hero
from events.times import to_iso
from ops.console.viewer import Viewer
from ops.content import builtin
from ops.game.story.telling import sentences
from ops.game.story.words import Words
from rules.hero import commands
from tests.rules.hero.story import OWNER, advance, created, given, reached, spend, with_row
from tests.support.builtin import CODEC


def test_all_that_can_happen_to_a_hero_is_told_in_both_languages():
    records = (
        hero.Banned("p", 5),
        hero.Banned("p"),
        hero.Unbanned("p"),
        hero.Noted(),
        hero.Erased(),
    )
    story = given(
        *(created("mage"), reached(level=40), advance("healer"), spend("attackSpeed", 1)),
        *(commands.ResetSp(OWNER), spend("hp", 39), commands.TakeBackXp(39_000)),
        *map(commands.Record, records),
        *(commands.Rename(OWNER), commands.Delete(OWNER), commands.Restore()),
    )
    story.under(with_row("classes", "mage", hp=1)).when(commands.GrantXp(1))
    story.when(commands.Rewind(given(created("mage")).character))
    events = [event for commit in story.commits for event in commit.events]
    declared = {kind for kind in CODEC.types.values() if kind.__module__ == hero.__name__}
    assert declared - set(map(type, events)) == {hero.Seated, hero.Unseated}
    for event in events:
        (english,), (korean,) = (
            sentences([event], Words(builtin(), lang), "h1") for lang in ("en", "ko")
        )
        assert english.isascii()
        assert not re.search("[a-z_]{3}", korean)


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        # The clocks go forward on this day, which has 23 hours.
        ("2026-03-08", "2026-03-08T05:00:00.000Z", "2026-03-09T03:59:59.999Z"),
        ("2026-01-01T21:30", "2026-01-02T02:30:00.000Z", "2026-01-02T02:30:00.999Z"),
        ("2026-01-01T21:30:05Z", "2026-01-01T21:30:05.000Z", "2026-01-01T21:30:05.999Z"),
    ],
)
def test_a_typed_day_or_second_is_the_viewers_own(typed, first, last):
    viewer = Viewer("en", ZoneInfo("America/New_York"))
    assert (to_iso(viewer.moment(typed)), to_iso(viewer.moment(typed, end=True))) == (first, last)
