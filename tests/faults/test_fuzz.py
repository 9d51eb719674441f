"""Whatever a client sends, it gets a clear answer, and the server logs no unexpected error."""

import asyncio
import json
from contextlib import AsyncExitStack
from typing import get_origin

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from structlog.testing import capture_logs

from gateway import inbound
from gateway.protocol import protocol_of
from sagwan import Command, game
from tests.support.servers import starter
from tests.support.wire import ADMIN_TOKEN

SEEDED = settings(derandomize=True, database=None, deadline=None)

parse = protocol_of(game.app).parse

FIELDS = {
    (get_origin(kind) or kind).__struct_config__.tag: [
        field.encode_name for field in msgspec.structs.fields(kind)
    ]
    for kind in protocol_of(game.app).inbound
}
# What each field really takes, so that many messages get past the decoder.
FITTING = {
    "id": ["a", "b", "c", "한글", "x" * 64],
    "name": ["Mina", "=1+1", "미나"],
    "class": ["warrior", "mage"],
    "heroId": ["HERO"],
    "roomId": ["ROOM"],
    "stat": ["hp", "speed"],
    "advancedClass": ["berserker", "sniper"],
    "mode": ["arena", "boss", "survivor"],
    "slot": ["w", "e"],
    "card": ["fireball"],
    "trait": ["peach_sword"],
    "mailId": ["1"],
    "board": ["arena"],
    "period": ["all", "week"],
    "around": [True, False],
    "after": [None],
    "bot": [True],
    "practice": [True, False],
}
AWKWARD = ["", " ", "\x00", "\ud800", "a-b", "../..", "%s", "'", "x" * 65, 2**53, 2**63, -1, 1e308]

texts = st.text(st.characters(), max_size=12)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts | st.sampled_from(AWKWARD),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=4,
)


@st.composite
def messages(draw):
    kind = draw(st.sampled_from(sorted(FIELDS)))
    message = {name: draw(st.sampled_from(FITTING.get(name, [1, 2, 0]))) for name in FIELDS[kind]}
    message["type"] = kind
    for name in draw(st.lists(st.sampled_from(sorted(message)), max_size=1)):
        message[name] = draw(st.sampled_from(AWKWARD) | anything)
    return json.dumps(message)


@st.composite
def mangled(draw, source):
    text = draw(source)
    start = draw(st.integers(0, len(text)))
    patch = draw(st.sampled_from(["", "[" * 5000, '"', "\\u", "9" * 5000, "}"]))
    return text[:start] + patch + text[start + draw(st.integers(0, 5)) :]


frames = st.one_of(messages(), messages(), mangled(messages()), anything.map(json.dumps), st.text())


@settings(SEEDED, max_examples=500)
@given(frames | st.binary())
def test_a_frame_is_a_message_or_a_short_refusal_that_can_be_sent(frame):
    parsed = parse(frame)
    if isinstance(parsed, inbound.Malformed):
        assert parsed.reason.code == "BAD_MESSAGE"
        assert len(msgspec.json.encode((parsed.id, parsed.reason.message.en))) < 3000
    else:
        assert parse(msgspec.json.encode(parsed).decode()) == parsed


@pytest.fixture
def live(either_db):
    """Runs each example against one server. Hypothesis cannot await, so the loop is the test's."""

    def run(example):
        with capture_logs() as logs:
            result = runner.run(example(site))
        assert [entry for entry in logs if entry["log_level"] == "error"] == []
        return result

    with asyncio.Runner() as runner:
        everything = AsyncExitStack()
        site = runner.run(starter(everything, either_db)())
        yield run
        runner.run(everything.aclose())


def test_a_session_answers_each_frame_once_and_stays_open(live):
    @settings(SEEDED, max_examples=25)
    @given(st.lists(frames, min_size=20, max_size=20))
    def check(script):
        async def converse(site):
            room, player = await site.party(1, xp=6000)
            del player.seen[:]
            due = []
            for template in script:
                frame = template.replace("HERO", player.hero_id).replace("ROOM", room["id"])
                await player.socket.send_str(frame)
                if isinstance(parsed := parse(frame), Command | inbound.Malformed):
                    due.append(parsed.id)
                elif isinstance(parsed, inbound.Hello):
                    due.append(None)
            await player.ok("get_hero", id="the last", heroId=player.hero_id)
            replies = [message for message in player.seen if message["type"] in ("ack", "error")]
            assert sorted(repr(reply["id"]) for reply in replies[:-1]) == sorted(map(repr, due))
            assert "UNAVAILABLE" not in {reply.get("code") for reply in replies}
            await player.socket.close()

        live(converse)

    check()


BODIES = {
    "/v1/auth/guest": {"deviceId": "a secret of a device"},
    "/v1/auth/custom": {"externalId": "account 1"},
    "/v1/staff/heroes/HERO/grants": {"id": "g", "xp": 5, "reason": "why"},
}


@st.composite
def requests(draw):
    path = draw(st.sampled_from(sorted(BODIES)))
    name = draw(st.sampled_from(sorted(BODIES[path])))
    padded = st.sampled_from(AWKWARD).map(lambda odd: f"long enough for a device {odd}")
    body = (padded | anything).map(lambda value: json.dumps(BODIES[path] | {name: value}))
    return path, draw((body | mangled(body)).map(str.encode) | st.binary())


def test_an_http_body_is_taken_or_refused_with_its_cause(live):
    hero_id = live(lambda site: site.player()).hero_id

    @settings(SEEDED, max_examples=150)
    @given(requests())
    def check(request):
        async def post(site):
            url, staff = site.url + path.replace("HERO", hero_id), f"Bearer {ADMIN_TOKEN}"
            async with site.http.post(url, data=body, headers={"Authorization": staff}) as reply:
                return reply.status, await reply.json()

        path, body = request
        status, reply = live(post)
        assert status == 200 or reply["code"] in ("BAD_MESSAGE", "COMMAND_ID_REUSED")

    check()
