"""Every public name of the first release can still be imported from where it was."""

import ast
import io
import subprocess
import tarfile
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from migrations import moved
from tests.actors.cluster.test_unlike_nodes import RELEASED

ROOT = Path(__file__).parents[2]
PACKAGES = ["actors", "events", "gateway", "ops", "persistence", "rules"]


@pytest.fixture(scope="module")
def released():
    """By module, its syntax tree."""
    archive = subprocess.run(
        ["git", "-C", ROOT, "archive", RELEASED, *PACKAGES], capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        return {
            file.name.removesuffix(".py").removesuffix("/__init__").replace("/", "."): ast.parse(
                files.extractfile(file).read()
            )
            for file in files
            if file.name.endswith(".py") and not file.name.endswith("__main__.py")
        }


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
