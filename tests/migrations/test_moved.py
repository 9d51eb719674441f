"""What the first release offered is still where it was, and takes the same arguments."""

import ast
import inspect
import io
import json
import os
import subprocess
import sys
import tarfile
from dataclasses import replace
from importlib import import_module
from inspect import Parameter
from itertools import product
from pathlib import Path
from pkgutil import resolve_name

import msgspec
import pytest
from jinja2 import ChoiceLoader, FileSystemLoader
from sqlalchemy import select

from actors.runtime.receipts import digest_of
from gateway import inbound, outbound
from migrations import moved
from ops.console import visit
from persistence.db.schema import snapshots
from persistence.mail.outbox import Posted
from rules.text import Locale
from tests.actors.cluster.test_rolling_deploy import RELEASED
from tests.migrations import surface
from tests.support.staff import Console

ROOT = Path(__file__).parents[2]
PACKAGES = ["actors", "events", "gateway", "migrations", "ops", "persistence", "rules"]
SDK = "sagwan_client"

WIRING = {
    "actors.boss:Proposal": "Only a companion makes one, and its `boss=` is now any `state=`",
    "actors.journal:Draft": "Only a journal makes one, and hands over the head that it worked out",
    "gateway.hero_feed:HeroFeed": "Only a connection makes one, as it does any feature's feed",
    "persistence.projections.days:HeroDays": "Only the projector makes one, from its stored state",
    "persistence.projector.catalog:Entry": "Only a catalog makes one, from what its app declares",
}
"""Constructors that take other arguments than they did. docs/architecture.md names them too."""
GONE = {
    "gateway.follower:Follower.hero_count": "A connection's own tally, which its feeds now keep",
    "gateway.hero_feed:HeroFeed.quarantined": "A feed's own note of what it has told its client",
}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    for tree, packages in {RELEASED: PACKAGES, f"{RELEASED}:clients/python": [SDK]}.items():
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", tree, *packages])
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def released(release):
    """By module, its syntax tree."""
    return {
        ".".join(file.relative_to(release).with_suffix("").parts).removesuffix(".__init__"): (
            ast.parse(file.read_bytes())
        )
        for package in [*PACKAGES, SDK]
        for file in (release / package).rglob("*.py")
        if file.name != "__main__.py" and package != "migrations"
    }


@pytest.fixture(scope="module")
def offered(release, released):
    """By the path of each released class, function and member, the parameters that it had."""
    paths = [f"{module}:{name}" for module, tree in released.items() for name in defined(tree)]
    command = [sys.executable, surface.__file__, *paths]
    return json.loads(
        subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(release)})
    )


def defined(tree):
    for node in tree.body:
        targets = getattr(node, "targets", [getattr(node, "target", node)])
        names = (getattr(target, "id", getattr(target, "name", "_")) for target in targets)
        # A type variable or a logger is nothing that another program would import.
        yield from (name for name in names if len(name) > 1 and name[0] != "_" and name != "logger")


def test_every_released_name_is_there(released):
    gone = [
        f"{module}.{name}"
        for module, tree in released.items()
        for name in defined(tree)
        if not hasattr(import_module(module), name)
    ]
    assert gone == []


def test_every_released_member_is_there(offered):
    members = [path.rsplit(".", 1) for path in offered if "." in path.partition(":")[2]]
    assert ["gateway.names:NameCache", "on_erased"] in members
    gone = {
        f"{owner}.{name}"
        for owner, name in members
        if not hasattr(resolve_name(owner), name)
        and name not in surface.members(resolve_name(owner))
    }
    assert gone == set(GONE)


def today(path):
    """What a call of a released path reaches."""
    module, name = path.split(":")
    owner, _, member = name.rpartition(".")
    owner = resolve_name(f"{module}:{owner}")
    found = getattr(owner, member)
    if isinstance(found, moved._OldMember):
        target = found._target
        return getattr(owner, target[1:]) if target.startswith(".") else resolve_name(target)
    return found


def binds(parameters, function):
    """Whether each value reaches its parameter: by place or name, all or only the required."""
    renamed = getattr(function.__init__ if inspect.isclass(function) else function, "renamed", {})
    signature = inspect.signature(function)
    renamed = renamed | {"self": next(iter(signature.parameters), None)}
    old = [(renamed.get(name, name), kind, required) for name, kind, required in parameters]
    stars = {Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD}
    if stars & {kind for _, kind, _ in old} - {one.kind for one in signature.parameters.values()}:
        return False
    for only_required, by_place in product((True, False), repeat=2):
        given = {n: k for n, k, required in old if k not in stars and required >= only_required}
        last = Parameter.POSITIONAL_OR_KEYWORD if by_place else Parameter.POSITIONAL_ONLY
        places = [name for name, kind in given.items() if kind <= last]
        try:
            bound = signature.bind(*places, **{name: name for name in given if name not in places})
        except TypeError:
            return False
        if any(bound.arguments.get(name) != name for name in given):
            return False
    return True


def test_every_released_call_still_binds(offered):
    broken = {
        path
        for path, parameters in offered.items()
        if parameters is not None and not binds(parameters, today(path))
    }
    assert broken == set(WIRING)


def test_the_classes_of_events_and_rules_have_not_moved(released):
    for module, tree in released.items():
        for node in tree.body if module.startswith(("events.", "rules.")) else ():
            if isinstance(node, ast.ClassDef) and node.name[0] != "_":
                assert getattr(import_module(module), node.name).__module__ == module


def test_an_old_name_gives_the_very_same_module():
    for old, new in moved.MODULES.items():
        assert import_module(old) is import_module(new)
    assert import_module("ops.bots.load") is import_module("ops.game.bots.load")


def test_every_forwarded_name_leads_somewhere():
    for names in moved.NAMES.values():
        assert all(
            target.startswith(".") or resolve_name(target) is not None for target in names.values()
        )


async def test_forwarded_members_work(site):
    room, mina = await site.party(1)
    directory = site.server.node.directory
    hero = await directory.hero(mina.hero_id)
    assert (await site.server.services.names.hero_view(hero.character)).name == "Mina"
    assert (await directory.room(room["id"])).free_seats == 3
    assert site.server.steward is None


def test_messages_take_their_fields_in_the_released_order():
    assert outbound.Ack("c1", "hero").hero == "hero"
    for kind, tag in {inbound.CreateRoom: "create_room", inbound.QuickJoin: "quick_join"}.items():
        sent = {"type": tag, "id": "c1", "heroId": "h1", "mode": "arena"}
        assert kind("c1", "h1", "arena") == inbound.parse(json.dumps(sent))
        assert digest_of(kind("c1", "h1", "arena")) == digest_of(sent)
        assert kind.__match_args__ == ("id", "hero_id", "mode")
        without_mode = inbound.parse(json.dumps({"type": tag, "id": "c1"}))
        assert "missing required field `mode`" in without_mode.reason.say("en")


def test_a_locale_is_one_of_two():
    assert msgspec.convert("ko", Locale) == "ko"
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert("xx", Locale)


def test_renamed_keywords_reach_their_fields():
    call = visit.Visit(request=None, desk="first", staff=None)
    assert (call.shared, replace(call, desk="second").desk) == ("first", "second")


def test_forwarded_properties_work():
    letter = resolve_name("events.letters:PayXp")(5, "m1")
    assert Posted("hero-h", "room-r", 1, 0, msgspec.json.encode(letter).decode()).letter == letter
    days = resolve_name("persistence.projections.days:HeroDays")
    assert (days().today, days({2: "later", 1: "earlier"}).today) == (None, "later")
    assert resolve_name("actors.boss:Proposal")("state").boss == "state"


async def test_a_name_cache_is_made_from_a_database(site):
    room, mina = await site.party(1)
    node, erased = site.server.node, []
    names = resolve_name("gateway.names:NameCache")(site.server.services.world.database)
    assert await names.of([mina.hero_id]) == {mina.hero_id: "Mina"}
    state = await node.directory.room(room["id"])
    assert await names.room_view(state) == await site.server.services.room_view(state)
    site.server.services.names.on_erased = erased.append
    site.server.services.names.drop(["here"])
    site.server.services.names.forget(["everywhere"])
    assert erased == [["everywhere"]]


async def test_an_actors_class_says_how_often_it_takes_snapshots(site, monkeypatch):
    actor, world = resolve_name("actors.hero:HeroActor"), site.server.services.world
    assert actor.snapshot_every == world.app.models["hero"].snapshot_every
    monkeypatch.setattr(actor, "snapshot_every", 1)
    await site.player()
    query = select(snapshots.c.version)
    assert await world.database.read(lambda store: store.scalars(query).all()) == [1]


def test_a_new_template_takes_no_name_that_was_free(release):
    names = {file.name for file in ROOT.glob("ops/*/templates/*") if file.name != "sagwan"}
    assert names == {file.name for file in release.glob("ops/console/templates/*")}


async def test_a_studios_templates_work_beside_the_consoles(site, tmp_path, monkeypatch):
    (tmp_path / "heroes.html").write_text("A studio's own")
    (tmp_path / "search.html").write_text(
        '{% import "support.html" as support with context %}{% include "heroes.html" %}'
        "{{ support.heroes(found, words) }}"
        "{% call(labels) support.actions() %}{{ labels.grant_xp }}{% endcall %}"
    )
    templates = visit._templates(site.server.services.world.app).overlay(cache_size=0)
    templates.loader = ChoiceLoader([FileSystemLoader(tmp_path), templates.loader])
    monkeypatch.setattr(visit, "_templates", lambda _: templates)
    mina, console = await site.player(), Console(site)
    await console.log_in()
    page = (await console.get("/console/heroes?q=Mina")).html
    assert all(part in page for part in ("A studio's own", "<bdi>Mina</bdi>", "Grant XP"))
    for path in (f"heroes/{mina.hero_id}", f"players/{mina.id}", "audit"):
        assert (await console.get(f"/console/{path}")).status == 200
