"""During a rolling deploy, the node that projects may be older than the one that wrote."""

from contextlib import contextmanager
from unittest.mock import patch

import pytest
from structlog.testing import capture_logs

from events.codec import UnreadableEvents
from persistence.projector.catalog import builtin
from persistence.projector.drift import drifted
from persistence.projector.projector import Projector
from persistence.projector.running import catch_up, caught_up, projecting
from tests.support.builtin import CODEC
from tests.support.projections import append, ask, filled, hero_rows, stream_rows

NOVEL = 4242
"""The older release cannot read a gain of this much."""


@contextmanager
def older_release():
    decode = CODEC.decode

    def decode_or_refuse(events):
        if str(NOVEL) in str(events):
            raise UnreadableEvents("FromTheFuture")
        return decode(events)

    with patch.object(CODEC, "decode", decode_or_refuse):
        yield


def xp(database):
    return dict(ask(database, "SELECT hero_id, xp FROM heroes"))


def problems(database):
    return ask(database, "SELECT stream, cause, version FROM projection_problems")


@pytest.mark.parametrize("rebuild", [False, True])
async def test_a_stream_waits_alone_at_an_unknown_event_until_the_newer_release_projects(
    database, rebuild
):
    rows = hero_rows("a", 1, NOVEL, 2, 4)
    with older_release(), capture_logs() as logs:
        await catch_up(database)
        await database.write(append, rows[:4] + hero_rows("b", 5))
        assert list(drifted(database)) == []
        await catch_up(database, rebuild=rebuild)
        await filled(database, rows[4:] + hero_rows("c", 6))
        assert xp(database) == {"a": 1, "b": 5, "c": 6}
        assert problems(database) == [("hero-a", "newer release", 3)]
        assert list(drifted(database)) == []
    assert {line["log_level"] for line in logs} == {"warning"}
    assert list(drifted(database)) == []

    async with projecting(database, lambda: 0, every_s=0.005, drain_s=30):
        await caught_up(database)
        assert (xp(database)["a"], problems(database)) == (NOVEL + 7, [])
    assert list(drifted(database)) == []


async def test_the_newer_release_also_mends_what_an_older_one_left_during_the_handover(database):
    await catch_up(database)
    newer = Projector(database, builtin())
    await newer.round()
    with older_release():
        await filled(database, hero_rows("a", NOVEL))
    while await newer.round():
        pass
    assert (xp(database), problems(database)) == ({"a": NOVEL}, [])


async def test_rows_from_the_newer_release_are_no_drift_to_the_older(database):
    await filled(database, hero_rows("a", NOVEL, 1))
    with older_release():
        assert list(drifted(database)) == []


@pytest.mark.parametrize("rebuild", [False, True])
async def test_a_stream_of_an_unknown_kind_is_passed_over(database, rebuild):
    gain = CODEC.decode(hero_rows("a", NOVEL)[1].events)
    with older_release(), capture_logs() as logs:
        await catch_up(database)
        await database.write(append, stream_rows("guild-g", (), gain) + hero_rows("b", 5))
        await catch_up(database, rebuild=rebuild)
        assert (xp(database), problems(database), logs) == ({"b": 5}, [], [])
        assert list(drifted(database)) == []
