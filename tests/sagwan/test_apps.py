"""Putting features together, and which program may open which store."""

import asyncio
import lzma
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from msgspec import field

import guilds
import hill
from ops.cli import build
from ops.content import BadContent, builtin, load
from ops.content.export import export
from sagwan import (
    App,
    BadApp,
    Command,
    Correction,
    Event,
    Feature,
    Letter,
    MatchEnded,
    Projection,
    TableRow,
    Text,
    Value,
    game,
)
from tests.sagwan import shop
from tests.support import stores

FIRST_CONTENT = "8f1a047d98ad"


class Empty(Value):
    pass


def claiming(name, sort, claimed):
    feature = Feature(claimed if sort == "kind" else name, state=Empty)
    match sort:
        case "event":
            feature.events(type("Mine", (Event,), {}, tag=claimed))
        case "command" | "letter" | "correction":
            base = {"command": Command, "letter": Letter, "correction": Correction}[sort]
            getattr(feature, sort)(type("Mine", (base,), {}, tag=claimed))(lambda *_: [])
        case "mode":
            feature.mode(claimed, Empty, max_players=1)
        case "table":
            fields = {
                "table": claimed,
                "key": (f"{name}_id",),
                "__annotations__": {f"{name}_id": str},
            }
            feature.projection(type("Row", (TableRow,), fields))(
                type("Rows", (Projection,), {"edition": 1})
            )
    return feature


@pytest.mark.parametrize("sort", ["event", "command", "letter", "correction", "mode", "table"])
def test_two_features_cannot_claim_one_name(sort):
    with pytest.raises(BadApp, match=f"feature bank and the feature shop both claim the {sort} x"):
        App(claiming("bank", sort, "x"), claiming("shop", sort, "x"))


@pytest.mark.parametrize(
    ("sort", "name", "holder"),
    [
        ("kind", "hero", "the feature hero"),
        ("kind", "room", "the engine"),
        ("event", "XpGained", "the feature hero"),
        ("event", "MatchEnded", "the engine"),
        ("command", "spend_sp", "the feature hero"),
        ("command", "join_room", "the engine"),
        ("command", "move", "the feature arena"),
        ("table", "heroes", "the feature hero"),
        ("table", "commits", "the engine"),
    ],
)
async def test_nor_one_that_is_built_in_and_no_store_is_made(serve, db, sort, name, holder):
    with pytest.raises(BadApp, match=f"{holder} and the feature .* both claim the {sort} {name}"):
        await serve(app=App(*game.FEATURES, claiming("shop", sort, name)))
    assert not await asyncio.to_thread(Path(db).exists)


@pytest.mark.parametrize(
    ("declare", "name"),
    [
        (lambda late: late.mode("duel", Empty, max_players=2), "the mode duel"),
        (lambda late: late.extend("arena", Empty), "a part of the mode arena"),
        (lambda late: late.leaderboard("gold", Text("Gold", "골드")), "the leaderboard gold"),
        (lambda late: late.content(Empty, Path()), "its content"),
        (lambda late: late.translations(Path()), "its translations"),
        (lambda late: late.upcaster(MatchEnded, 1), "an upcaster of MatchEnded"),
        (lambda late: late.letters(Empty), "Empty"),
        (lambda late: late.catalog(Empty)(id), "Empty"),
        (lambda late: late.projection()(Projection), "Projection"),
        (lambda late: late.in_room(Empty), "Empty"),
        (lambda late: late.characters(Empty, id, Empty, id), "its characters"),
    ],
)
def test_an_app_knows_of_each_late_declaration_that_it_would_miss(declare, name):
    app = App(late := Feature("late"))
    app.require_current()
    declare(late)
    with pytest.raises(BadApp, match=f"late declares {name} after the App was made"):
        app.require_current()


async def test_what_is_declared_after_the_app_was_made_is_not_ignored(serve):
    late = Feature("late")
    app = App(late)
    late.reaction(MatchEnded)(lambda *_: [])
    with pytest.raises(BadApp, match="late declares MatchEnded after the App was made"):
        await serve(app=app)
    await serve(app=App(late))


def test_each_class_that_the_reference_names_is_public():
    page = (Path(__file__).parents[2] / "docs" / "features.md").read_text(encoding="utf-8")
    modules = ("sagwan", "sagwan.game", "sagwan.staff", "sagwan.advanced", "builtins")
    public = {name for module in modules for name in vars(import_module(module))}
    assert set(re.findall(r"`([A-Z][a-z]\w+)[`(.]", page)) <= public


def test_a_feature_that_is_declared_wrongly_says_how():
    class Needy(Value):
        gold: int

    class Numbered(Command):
        id: int

    class Renumbered(Numbered):
        pass

    class Reasoned(Correction):
        reason: str

    class Thrown(Event):
        v: int = 0

    class Hurled(Thrown):
        pass

    class Flung(Event):
        speed: int = field(name="v")

    part, deaf, wallet = Feature("traits"), Feature("deaf"), Feature("wallet", state=Empty)
    part.extend("survivor", Empty)
    deaf.reaction(shop.GoldChanged)(lambda *_: [])
    for declare, said in [
        (lambda: Feature("my-wallet"), "cannot name a feature"),
        (lambda: Feature("wallet", state=Needy), "needs a default"),
        (lambda: Feature("wallet").command(shop.Earn), "needs a `state`"),
        (lambda: Feature("wallet", state=Empty).letter(shop.Earn), "subclass of Letter"),
        (lambda: Feature("wallet", state=Empty, owner="Player"), '"player" or a function'),
        (lambda: wallet.command(shop.Earn, who="everyone"), "not 'everyone'"),
        (lambda: wallet.event(Needy), "Needy, in wallet, must be a subclass of Event"),
        (lambda: wallet.event(shop.buy), "buy, in wallet, must be a subclass of Event"),
        (lambda: wallet.command(shop.buy), "buy, in wallet, must be a subclass of Command"),
        (lambda: wallet.event(shop.GoldChanged, "Got {gold:,}"), "GoldChanged has no field gold"),
        (lambda: wallet.command(Numbered), "may not have a field `id`"),
        (lambda: wallet.command(Renumbered), "may not have a field `id`"),
        (lambda: wallet.routes(templates="pages"), "is a path and not a string"),
        (lambda: wallet.correction(Reasoned), "may not have a field `reason`"),
        (lambda: wallet.event(Thrown), "Thrown, in wallet, may not have a field `v`"),
        (lambda: wallet.event(Hurled), "Hurled, in wallet, may not have a field `v`"),
        (lambda: wallet.event(Flung), "Flung, in wallet, may not have a field `v`"),
        (lambda: wallet.content(Empty, "tables"), r'such as Path\(__file__\).parent / "tables"'),
        (lambda: wallet.static("/play", "pages"), "in wallet, is a path and not a string"),
        (lambda: Feature("shop", needs="hero"), "`needs`, in shop, is a list of names"),
        (lambda: App(deaf), "deaf needs the event GoldChanged"),
        (lambda: App(game.FEATURES), "unpack a list"),
        (lambda: App(game.arena), "arena needs the feature combat"),
        (lambda: App(part), "traits needs the mode survivor"),
    ]:
        with pytest.raises(BadApp, match=said):
            declare()


async def test_a_store_is_refused_untouched_by_a_program_that_lacks_a_feature(
    serve, either_db, sagwan
):
    site = await serve(app=guilds.app, db=either_db)
    await site.player()
    await site.stop()
    assert (await asyncio.to_thread(sagwan, "verify", "--db", either_db)).status == 0

    site = await serve(app=guilds.app, db=either_db)
    await (await site.connect()).ok("create_guild", name="Owls")
    await site.stop()
    before = stores.whole_log(either_db), stores.rows(either_db, "SELECT * FROM guild_members")
    for command in (
        ["serve", "--port=0"],
        ["verify"],
        ["rebuild"],
        ["repair"],
        ["status"],
        ["query", "SELECT 1"],
    ):
        ran = await asyncio.to_thread(sagwan, *command, "--db", either_db)
        assert ran.status == 1
        assert "features guild, membership" in ran.err
        assert "--app" in ran.err
    assert before == (
        stores.whole_log(either_db),
        stores.rows(either_db, "SELECT * FROM guild_members"),
    )


async def test_a_backup_keeps_the_list_of_features(serve, db, sagwan, tmp_path):
    site = await serve(app=guilds.app)
    await (await site.connect()).ok("create_guild", name="Owls")
    await site.stop()

    def restore():
        backup, copy = tmp_path / "backup", tmp_path / "copy.db"
        assert sagwan("backup", backup, "--db", db, "--app", "guilds:app").status == 0
        assert "features guild, membership" in sagwan("restore", backup, "--db", copy).err
        assert not copy.exists()
        assert sagwan("restore", backup, "--db", copy, "--app=guilds:app").status == 0
        assert "--app" in sagwan("verify", "--db", copy).err

    await asyncio.to_thread(restore)


def test_a_store_of_the_first_release_is_the_built_in_games(db, sagwan):
    released = lzma.decompress((Path(__file__).parents[1] / "golden" / "0.1.0.db.xz").read_bytes())
    Path(db).write_bytes(released)
    for command in (["verify"], ["serve", "--port=0"]):
        assert "hero" in sagwan(*command, "--db", db, "--app", "hill:app").err
    assert stores.rows(db, "SELECT * FROM alembic_version") == [("0004",)]


def test_every_command_takes_app_and_the_variable_does_the_same(sagwan, monkeypatch):
    def leaves(typer, path=()):
        for command in typer.registered_commands:
            yield *path, command.name or command.callback.__name__.replace("_", "-")
        for group in typer.registered_groups:
            named = (group.name,) if isinstance(group.name, str) else ()
            yield from leaves(group.typer_instance, path + named)

    commands = list(leaves(build()))
    assert len(commands) > 20
    for command in commands:
        assert "--app" in sagwan(*command, "--app", "guilds:app", "--help").out, command
    monkeypatch.setenv("SAGWAN_APP", "hill:app")
    assert "Crowned" in sagwan("protocol").out
    assert "Crowned" not in sagwan("protocol", "--app", "guilds:app").out


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("guilds", "MODULE:ATTRIBUTE"),
        ("nowhere:app", "no module nowhere"),
        ("hill:hill", "no App called hill"),
        ("json:app", "json/__init__.py has no App"),
    ],
)
def test_an_app_that_cannot_be_found_is_named(sagwan, name, said):
    ran = sagwan("protocol", "--app", name)
    assert (ran.status, said in ran.err) == (1, True)


def test_importing_sagwan_does_not_load_the_game():
    check = "import sys, sagwan, sagwan.advanced; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout
    assert "rules.room.rooms" in loaded.split()
    assert not [name for name in loaded.split() if {"game", "hero", "combat"} & {*name.split(".")}]


def test_the_first_releases_tables_alone_give_the_first_releases_hash(tmp_path):
    app = App(*(one for one in game.FEATURES if one is not game.village))
    list(export(tmp_path, app))
    boss = (tmp_path / "boss.toml").read_text("utf-8")
    (tmp_path / "boss.toml").write_text(re.sub(r"\[\S+class_pct\][^[]*", "", boss), "utf-8")
    assert load(tmp_path, app).version == FIRST_CONTENT
    assert builtin(game.app).version == builtin(guilds.app).version != builtin(shop.app).version
    assert builtin(hill.app).__struct_fields__ == ("version",)


def test_a_features_files_serve_where_a_folder_lacks_them(tmp_path):
    list(export(tmp_path, game.app))
    assert load(tmp_path, shop.app) == builtin(shop.app)
    assert ("prices.csv", "written") in list(export(tmp_path, shop.app))
    (tmp_path / "prices.csv").write_text("id,gold\nsword,1\n")
    assert load(tmp_path, shop.app).prices["sword"].gold == 1
    (tmp_path / "prices.csv").write_text("id,gold\nsword,-1\n")
    with pytest.raises(BadContent, match=r"prices\.csv.*2.*is below zero"):
        load(tmp_path, shop.app)


async def test_a_feature_adds_to_the_catalog_and_joins_a_match_that_began_without_it(serve):
    site = await serve()
    room, mina = await site.party(1)
    await mina.ok("start_match", roomId=room["id"])
    await site.stop()

    site = await serve(app=shop.app)
    _, catalog = await site.call("/v1/catalog")
    assert (catalog["prices"]["sword"]["gold"], "warrior" in catalog["classes"]) == (30, True)
    mina = await site.connect(again=mina)
    await mina.ok("concede")
    await mina.event("GoldChanged", amount=100)
