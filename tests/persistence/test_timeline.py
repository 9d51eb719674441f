from events.hero import Noted, XpGained
from persistence.game import timeline
from tests.support.projections import ask, filled, hero_rows


async def test_a_run_of_like_commits_shares_rows_and_pages_as_single_ones_would(database):
    times = [2_000 + 7 * (number // 2) for number in range(150)]
    steps = [(at, XpGained(1, number + 1, "match")) for number, at in enumerate(times)]
    steps[100] = (times[100], Noted())
    await filled(database, hero_rows("a", *steps))
    assert ask(database, "SELECT count(*) FROM hero_changes WHERE kind = 'xp'") == [(3,)]

    found, before = [], None
    with database.reading() as connection:
        while page := timeline.page(connection, "a", 11, kinds=["xp"], before=before):
            found, before = [*found, *page], page[-1].place
        late = timeline.page(connection, "a", 50, since=times[140])
    assert [(one.version, one.place.at, one.commit.at) for one in reversed(found)] == [
        (number + 2, at, at) for number, at in enumerate(times) if number != 100
    ]
    assert [one.version for one in late] == list(range(151, 141, -1))
