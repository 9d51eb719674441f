import json
from pathlib import Path

import msgspec
import pytest
from jsonschema import Draft202012Validator

from gateway import inbound, outbound
from gateway.limits import Limits
from ops.protocol.schema import protocol_schema
from tests.support.builtin import CODEC
from tests.support.recordings import PLANS, recorded

ROOT = Path(__file__).parents[3]
STALE = "is out of date: run `make protocol`, and commit what it writes"


def validator(name, *, closed=True):
    """Closed, it also refuses a field that the schema does not know, which a client would allow."""
    definitions = json.loads((ROOT / "docs/protocol.schema.json").read_text("utf-8"))["$defs"]
    for definition in definitions.values():
        if closed and "properties" in definition:
            definition["additionalProperties"] = False
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": definitions})


@pytest.mark.parametrize(
    ("file", "options"),
    [("docs/protocol.schema.json", []), ("clients/js/src/protocol.ts", ["--typescript"])],
)
def test_what_is_published_is_current(sagwan, file, options):
    is_current = sagwan("protocol", *options).out == (ROOT / file).read_text("utf-8")
    assert is_current, f"{file} {STALE}"


def test_it_is_json_schema_and_keeps_private_events_out():
    schema = json.loads((ROOT / "docs/protocol.schema.json").read_text("utf-8"))
    Draft202012Validator.check_schema(schema)
    assert not {"Seeded", "Banned", "Noted"} & set(schema["$defs"])


def test_a_new_event_cannot_take_the_name_of_a_published_type(monkeypatch):
    class Shield(msgspec.Struct):
        private = False

    monkeypatch.setitem(CODEC.types, "Shield", Shield)
    with pytest.raises(ValueError, match="both be `Shield`"):
        protocol_schema()


@pytest.mark.parametrize("mode", PLANS)
async def test_what_a_player_is_sent_fits(mode, serve):
    site = await serve(limits=Limits(rate=0, sync_s=0.1))
    room, *players = await site.party(1 if mode == "survivor" else 2, mode, xp=5250)
    host = players[0]
    await host.ok("advancement_request", heroId=host.hero_id, advancedClass="berserker")
    await host.ok("list_rooms")
    await host.refused("get_hero", heroId="nobody")
    await host.ok("start_match", roomId=room["id"])
    await host.send("ping")
    await host.message("pong")
    await host.take(lambda message: message.get("match") and message["room"]["t"] > 0)
    fits = validator("ServerMessage")
    for message in host.seen:
        fits.validate(message)


@pytest.mark.parametrize("mode", PLANS)
def test_each_form_of_event_in_a_whole_match_fits(mode):
    commits = msgspec.json.decode(outbound.encode(list(map(outbound.public, recorded(mode)))))
    forms = {(e["type"], *e): e for commit in commits for e in commit["events"]}
    assert len(forms) > 25
    fits = validator("GameEvent")
    for event in forms.values():
        fits.validate(event)


async def test_the_login_and_the_catalog_fit(site):
    validator("Login").validate(await site.log_in())
    validator("Catalog").validate((await site.call("/v1/catalog"))[1])


@pytest.mark.parametrize(
    "message",
    [
        {"type": "hello", "token": "t", "resume": {"hero-a": 3}},
        {"type": "hello", "token": "t", "resume": {"hero-a": -1}},
        {"type": "create_hero", "id": "1", "name": "미나", "class": "mage", "extra": 1},
        {"type": "create_hero", "id": "1", "name": " ", "class": "mage"},
        {"type": "create_hero", "name": "Mina", "class": "mage"},
        {"type": "create_room", "id": "1", "heroId": "h", "mode": "racing"},
        {"type": "move", "x": 0.5, "y": -1},
        {"type": "move", "x": 2, "y": 0},
        {"type": "jump"},
        {"x": 0, "y": 0},
    ],
)
def test_it_accepts_from_a_client_what_the_server_accepts(message):
    accepted = not isinstance(inbound.parse(json.dumps(message)), inbound.Malformed)
    assert validator("ClientMessage", closed=False).is_valid(message) == accepted
