"""The SDK's folds against the server's. Both run now, so no recording can go stale."""

from pathlib import Path
from random import Random

import msgspec
import pytest
from msgspec import inspect
from msgspec.structs import asdict, replace

from events.base import Commit
from events.boss import boss_stream
from events.hero import HeroDeleted
from events.streams import kind_of, room_stream
from events.times import to_datetime
from gateway import outbound
from gateway.game.views import hero_view, room_view
from rules import match as matches
from rules.combat.state import Motion
from tests.support.builtin import CODEC, model_of
from tests.support.node import node_test
from tests.support.recordings import PLANS, recorded

HERE = Path(__file__).parent
PUBLIC_EVENTS = [kind for kind in CODEC.types.values() if not kind.private]
# Each would end a walk of made-up events: it opens or closes a stream, or leaves the match behind.
UNTRIED = {"HeroCreated", "RoomCreated", "RoomClosed", "MatchStarted"}


def folded(states, commit):
    stream = commit.stream
    return states | {stream: model_of(stream).fold(states.get(stream), commit)}


def room_in(states):
    return next((state for stream, state in states.items() if kind_of(stream) == "room"), None)


def shown(states):
    """The server's state, as a welcome and a sync would give it."""
    room = room_in(states)
    boss = boss_stream(room.match.id) if room.match else None
    owned = (state for stream, state in states.items() if kind_of(stream) == "hero")
    heroes = [hero.character for hero in owned if not hero.deleted]
    versions = {f"hero-{hero.id}": hero.version for hero in heroes}
    versions[room_stream(room.id)] = room.version
    if boss in states:
        versions[boss] = states[boss].version
    return {
        "heroes": [hero_view(hero, {}) for hero in heroes],
        "room": room_view(room, {}),
        "match": room.match and matches.public(room.match),
        "boss": states.get(boss),
        "versions": versions,
    }


def history_of(mode):
    """Each commit from the room's opening on, and the states after it."""
    states = {}
    # A boss's first commit may be published just before that of the room which starts its match.
    for commit in sorted(recorded(mode), key=lambda c: (c.at, kind_of(c.stream) == "boss")):
        states = folded(states, commit)
        if room_in(states):
            yield commit, states


async def compare(tmp_path, steps):
    """A step is a commit or None, and what the server then shows."""
    lines = (
        {"commit": commit and outbound.public(commit), "server": shown(states)}
        for commit, states in steps
    )
    (tmp_path / "steps").write_bytes(msgspec.json.Encoder().encode_lines(lines))
    await node_test(HERE / "folds.js", STEPS=tmp_path / "steps")


@pytest.mark.parametrize("mode", PLANS)
async def test_the_view_equals_the_servers_at_every_commit_also_from_a_sync(mode, tmp_path):
    steps = list(history_of(mode))
    assert len(steps) > 200
    assert room_in(steps[-1][1]).match.outcome
    await compare(tmp_path, [(None, steps[0][1]), *steps[1:]])


@pytest.mark.parametrize("mode", PLANS)
async def test_so_it_does_after_any_event_that_these_bots_may_never_have_caused(mode, tmp_path):
    rng, steps, tried = Random(mode), [], set()
    in_play = [states for _, states in history_of(mode) if room_in(states).running_match]
    for states in rng.sample(in_play, 4):
        steps.append((None, states))
        for kind in rng.sample(PUBLIC_EVENTS * 2, 2 * len(PUBLIC_EVENTS)):
            for commit in made_up_commits(kind, states, rng):
                try:
                    after = folded(states, commit)
                except KeyError:  # It names a body that is not there.
                    continue
                tried.add(kind)
                steps.append((commit, after))
                lost_a_body = len(room_in(after).match.bodies) < len(room_in(states).match.bodies)
                if not lost_a_body and kind is not HeroDeleted:
                    states = after
                else:
                    steps.append((None, states))
    assert {kind.__name__ for kind in set(PUBLIC_EVENTS) - tried} == UNTRIED
    await compare(tmp_path, steps)


def made_up_commits(kind, states, rng):
    if kind.__name__ in UNTRIED:
        return
    room = room_in(states)
    hero = room.seats[0].character
    words = [hero.id, hero.id, room.seats[0].player_id, *list(room.match.bodies)[-2:]]
    event = made_up(inspect.type_info(CODEC.forms[kind]), words, rng)
    event = kind(**asdict(event))
    changed = replace(hero, level=rng.randint(1, 9), version=10**6 + room.version)
    home = kind.__module__.removeprefix("events.")
    if home in ("hero", "recovery"):
        stream, version = f"hero-{hero.id}", states[f"hero-{hero.id}"].character.version
        if home == "recovery":
            event = replace(event, character=changed, player_id="p")
        if kind.__name__ == "Enhanced":  # It only repeats the class.
            event = replace(event, advanced_class=states[stream].character.advanced_class)
        yield Commit(stream, version + 1, 0, None, (event,))
        return
    if getattr(event, "character", None):
        event = replace(event, character=changed)
        if kind.__name__ == "PlayerJoined":
            event = replace(event, player_id=f"player {room.version}")
    if kind.__name__ == "PlayerLeft":
        event = replace(event, player_id=room.seats[-1].player_id if room.seats[1:] else "nobody")
    yield Commit(room_stream(room.id), room.version + 1, 0, room.t + 50, (event,))
    if (stream := boss_stream(room.match.id)) in states:
        yield Commit(stream, states[stream].version + 1, 0, room.t, (event,))


def made_up(kind, words, rng):
    match kind:
        case inspect.StructType():
            return kind.cls(**{f.name: made_up(f.type, words, rng) for f in kind.fields})
        case inspect.UnionType():
            return made_up(rng.choice(kind.types), words, rng)
        case inspect.VarTupleType():
            return (made_up(kind.item_type, words, rng),)
        case inspect.DictType():
            return {rng.choice(words): made_up(kind.value_type, words, rng)}
        case inspect.LiteralType():
            return rng.choice(kind.values)
        case inspect.StrType():
            return rng.choice(words)
        case inspect.IntType():
            return rng.choice([0, 1, 2, 10**6])
        case inspect.BoolType():
            return rng.random() < 0.5
        case inspect.Metadata():
            return made_up(kind.type, words, rng)
        case inspect.DateTimeType():
            return to_datetime(0)
        case inspect.NoneType():
            return None
    raise TypeError(f"cannot make up a {kind}")


async def test_a_motion_leads_to_the_same_pixel(tmp_path):
    rng = Random(1)
    cases = []
    for _ in range(2000):
        motion = Motion(rng.randrange(600_000), *(rng.randint(-3000, 3000) for _ in range(6)))
        t = motion.since + rng.choice([0, 50, 1000, rng.randrange(600_000)])
        cases.append((motion, t, motion.place(t)))
    (tmp_path / "cases").write_bytes(msgspec.json.encode(cases))
    await node_test(HERE / "motions.js", CASES=tmp_path / "cases")
