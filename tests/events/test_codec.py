import zlib
from typing import ClassVar

import pytest

from events.base import Event
from events.boss import boss_stream
from events.codec import Codec, UnreadableEvents
from events.hero import LeveledUp
from events.streams import match_id_of, room_stream
from events.times import from_iso, to_iso
from events.upcasters import UPCASTERS
from tests.support.builtin import CODEC, partition_of


class Paid(Event, frozen=True, tag="Paid"):
    schema_version: ClassVar[int] = 3
    cents: int
    currency: str


LATER_RELEASE = Codec(
    [Paid, LeveledUp],
    {
        ("Paid", 1): lambda old: {"type": "Paid", "cents": old["dollars"] * 100},
        ("Paid", 2): lambda old: old | {"currency": "USD"},
    },
)


def test_an_event_is_stored_under_its_name():
    stored = CODEC.encode([LeveledUp(2, 1)])
    assert stored == b'[{"type":"LeveledUp","level":2,"sp":1}]'
    assert CODEC.decode(stored) == (LeveledUp(2, 1),)


def test_an_old_event_is_upcast_one_version_at_a_time():
    stored = '[{"type":"Paid","dollars":2},{"type":"Paid","v":2,"cents":5}]'
    assert LATER_RELEASE.decode(stored) == (Paid(200, "USD"), Paid(5, "USD"))


def test_a_revised_event_is_stored_with_its_version_and_not_upcast_again():
    events = (Paid(5, "KRW"), LeveledUp(2, 1))
    assert LATER_RELEASE.decode(LATER_RELEASE.encode(events)) == events


@pytest.mark.parametrize(
    "stored",
    ['[{"type":"Teleported"}]', '[{"type":"LeveledUp","v":2,"level":2,"sp":1}]', "[{", b'["\xff"]'],
)
def test_what_this_release_does_not_know_is_refused(stored):
    with pytest.raises(UnreadableEvents):
        CODEC.decode(stored)


def test_every_old_version_has_an_upcaster_and_no_field_hides_the_version():
    needed = {
        (name, v) for name, kind in CODEC.types.items() for v in range(1, kind.schema_version)
    }
    assert needed == set(UPCASTERS)
    assert not any("v" in kind.__struct_encode_fields__ for kind in CODEC.types.values())


def test_partitions_are_fixed_and_a_boss_shares_its_rooms():
    assert partition_of("hero-h1") == zlib.crc32(b"hero-h1") % 64
    for room in "abcdef":
        assert partition_of(boss_stream(match_id_of(room, 12))) == partition_of(room_stream(room))


def test_times_keep_their_millisecond_in_any_offset():
    assert to_iso(from_iso("2026-03-05T06:30:00.007+09:00")) == "2026-03-04T21:30:00.007Z"
    assert from_iso("1970-01-02") == 86_400_000


def test_only_a_commit_that_holds_an_old_form_is_upcast(monkeypatch):
    upcast, seen = LATER_RELEASE._upcast, []
    monkeypatch.setattr(LATER_RELEASE, "_upcast", lambda one: seen.append(dict(one)) or upcast(one))
    tricky = Paid(5, '"type":"Paid", "v":1')
    page = [(tricky, LeveledUp(2, 1)), (LeveledUp(3, 2),)]
    stored = [LATER_RELEASE.encode(page[0]), LATER_RELEASE.encode(page[1]).decode()]
    assert LATER_RELEASE.decode_all(stored) == page
    assert seen == []
    old = b'[{"type":"Paid","dollars":2}]'
    assert LATER_RELEASE.decode_all([*stored, old]) == [*page, (Paid(200, "USD"),)]
    assert seen == [{"type": "Paid", "dollars": 2}]


@pytest.mark.parametrize("version", [4, 30, 0])
def test_a_later_form_is_refused_even_beside_todays(version):
    forms = [f'{{"type":"Paid","v":{v},"cents":5,"currency":"KRW"}}' for v in (3, version)]
    with pytest.raises(UnreadableEvents, match=f"version {version} of Paid"):
        LATER_RELEASE.decode_all([f"[{','.join(forms)}]"])
