"""Forwards the import paths of earlier releases to where the code is now.

Nothing in the project uses these names. Each stays for good, since a studio's program may.
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial, wraps
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any


def _names(module: str, names: str) -> dict[str, str]:
    """Names that went to this module as they were."""
    return {name: f"{module}:{name}" for name in names.split()}


MODULES = {
    "actors.absences": "actors.rooms.absences",
    "actors.bell": "actors.runtime.wakeup",
    "actors.cluster.parcels": "actors.cluster.serialization",
    "actors.cluster.steward": "actors.cluster.lease_keeper",
    "actors.cluster.tenure": "actors.cluster.ownership",
    "actors.containment": "actors.runtime.containment",
    "actors.deadlines": "actors.runtime.deadlines",
    "actors.feed": "actors.runtime.feed",
    "actors.host": "actors.runtime.host",
    "actors.ids": "actors.runtime.ids",
    "actors.journal": "actors.runtime.journal",
    "actors.loop_actor": "actors.runtime.loop_actor",
    "actors.messages": "actors.runtime.messages",
    "actors.presence": "actors.runtime.presence",
    "actors.receipts": "actors.runtime.receipts",
    "actors.room_log": "actors.rooms.room_log",
    "actors.upkeep": "actors.runtime.upkeep",
    "actors.world": "actors.runtime.world",
    "gateway.boss_feed": "gateway.companion_feed",
    "gateway.hero_feed": "gateway.game.hero_feed",
    "gateway.names": "gateway.game.names",
    "ops.analytics.charts": "ops.game.charts",
    "ops.analytics.currency": "ops.analytics.freshness",
    "ops.analytics.live": "ops.game.live",
    "ops.audit": "ops.game.audit",
    "ops.bots": "ops.game.bots",
    "ops.commands.audit": "ops.game.commands.audit",
    "ops.commands.bots": "ops.game.commands.bots",
    "ops.commands.demo": "ops.game.commands.demo",
    "ops.commands.heroes": "ops.game.commands.heroes",
    "ops.commands.imports": "ops.game.commands.imports",
    "ops.commands.simulate": "ops.game.commands.simulate",
    "ops.console.door": "ops.console.login",
    "ops.console.pages.corrections": "ops.game.pages.corrections",
    "ops.console.pages.heroes": "ops.game.pages.heroes",
    "ops.console.pages.replays": "ops.game.pages.replays",
    "ops.content.card_reference": "ops.game.card_reference",
    "ops.content.checks": "ops.game.content_checks",
    "ops.demo": "ops.game.demo",
    "ops.health": "ops.serving.health",
    "ops.imports": "ops.game.imports",
    "ops.logs": "ops.serving.logs",
    "ops.lookup": "ops.command_line.lookup",
    "ops.loops": "ops.serving.loops",
    "ops.node": "ops.serving.node",
    "ops.options": "ops.command_line.options",
    "ops.progress": "ops.command_line.progress",
    "ops.repair": "ops.staff.repair",
    "ops.server": "ops.serving.server",
    "ops.server_process": "ops.serving.server_process",
    "ops.sheets": "ops.game.tables",
    "ops.simulation": "ops.game.simulation",
    "ops.staff.api.dashboards": "ops.game.api.dashboards",
    "ops.staff.api.heroes": "ops.game.api.heroes",
    "ops.staff.corrections": "ops.game.corrections",
    "ops.staff.desk": "ops.staff.calls",
    "ops.staff.guesses": "gateway.guesses",
    "ops.staff.heroes": "ops.game.heroes",
    "ops.story": "ops.game.story",
    "ops.terminal": "ops.command_line.terminal",
    "persistence.audit_log": "persistence.accounts.audit_log",
    "persistence.bans": "persistence.accounts.bans",
    "persistence.bulk": "persistence.db.bulk",
    "persistence.changes": "persistence.db.changes",
    "persistence.contents": "persistence.streams.contents",
    "persistence.database": "persistence.db.database",
    "persistence.driver": "persistence.db.driver",
    "persistence.engines": "persistence.db.engines",
    "persistence.fights": "persistence.game.fights",
    "persistence.guards": "persistence.integrity.guards",
    "persistence.history": "persistence.game.history",
    "persistence.leases": "persistence.nodes.leases",
    "persistence.live_rooms": "persistence.rooms.live_rooms",
    "persistence.lobby": "persistence.rooms.lobby",
    "persistence.log": "persistence.streams.log",
    "persistence.migrate": "persistence.db.migrate",
    "persistence.models": "persistence.game.models",
    "persistence.outbox": "persistence.mail.outbox",
    "persistence.packing": "persistence.streams.packing",
    "persistence.personal": "persistence.accounts.personal",
    "persistence.players": "persistence.accounts.players",
    "persistence.privacy": "persistence.accounts.privacy",
    "persistence.projections.rooms": "persistence.projector.rooms",
    "persistence.quarantine": "persistence.integrity.quarantine",
    "persistence.query.dashboards": "persistence.game.dashboards",
    "persistence.recordings": "persistence.rooms.recordings",
    "persistence.replay": "persistence.streams.replay",
    "persistence.rows": "persistence.streams.rows",
    "persistence.schema": "persistence.db.schema",
    "persistence.search": "persistence.game.search",
    "persistence.servers": "persistence.nodes.servers",
    "persistence.settings": "persistence.db.settings",
    "persistence.snapshots": "persistence.streams.snapshots",
    "persistence.staff": "persistence.accounts.staff",
    "persistence.status": "persistence.nodes.status",
    "persistence.tail": "persistence.streams.tail",
    "persistence.threads": "persistence.db.threads",
    "persistence.timeline": "persistence.game.timeline",
    "persistence.traces": "persistence.integrity.traces",
    "persistence.verify": "persistence.integrity.verify",
    "persistence.writer": "persistence.db.writer",
}
"""A package takes all that is in it along."""

NAMES = {
    "actors.boss": _names("actors.rooms.companion", "Proposal Written"),
    "actors.cluster.lease_keeper": {
        "Steward": "actors.cluster.lease_keeper:LeaseKeeper",
    },
    "actors.cluster.nats_bus": {"NatsBus.pump": "sagwan.game.released:pump"},
    "actors.cluster.ownership": {
        "Tenure": "actors.cluster.ownership:Ownership",
    },
    "actors.directory": {
        "KINDS": "sagwan.game.released:KINDS",
        "Directory.hero": "actors.hero:read_hero",
    },
    "actors.room": _names("actors.rooms.ticker", "TICK_S CATCH_UP_S TICK_LATENESS"),
    "actors.rooms.companion": {"Proposal.boss": ".state"},
    "actors.runtime.loop_actor": {"Mailbox.bell": ".wakeup"},
    "actors.runtime.messages": {
        "Press": "rules.room.inputs:Press",
    },
    "actors.runtime.wakeup": {
        "Bell": "actors.runtime.wakeup:Wakeup",
        "Wakeup.ring": ".notify",
    },
    "events.codec": {
        "CODEC": "sagwan.game:app.codec",
    },
    "events.room": {
        "Mode": "events.combat:Mode",
    },
    "events.streams": {
        "hero_stream": "events.hero:hero_stream",
        "boss_stream": "events.boss:boss_stream",
        "partition_of": "sagwan.game:app.partition_of",
    },
    "gateway.companion_feed": {
        "BossFeed": "gateway.companion_feed:CompanionFeed",
    },
    "gateway.game.names": {
        **_names("gateway.texts", "MAX_AGE_S MAX_CACHED"),
        "NameCache": "sagwan.game.released:NameCache",
    },
    "gateway.handlers": _names("gateway.game.commands", "MAX_HEROES TOO_MANY_HEROES"),
    "gateway.inbound": {
        **_names("gateway.game.commands", "CreateHero GetHero SpendSp ResetSp AdvancementRequest"),
        **_names("gateway.game.commands", "Advancement UseSkill PickCard ChooseAwakening"),
        "Coordinate": "gateway.game.commands:Coordinate",
        **_names("gateway.game.controls", "Move Jump Dodge Parry Axis"),
        "Name": "rules.features.personal:Name",
        "Inbound": "sagwan.game.released:Inbound",
        "parse": "sagwan.game.released:protocol.parse",
    },
    "gateway.limits": {
        "MAX_HEROES": "gateway.game.commands:MAX_HEROES",
    },
    "gateway.login": {"ACCOUNT_ERASED": "rules.account.access:ACCOUNT_ERASED"},
    "gateway.outbound": {
        **_names("gateway.game.messages", "PlayerInfo HeroInfo PlayerAdvanced"),
        "Ack": "sagwan.game.released:protocol.Ack",
        "Welcome": "sagwan.game.released:protocol.Welcome",
        "GameStateSync": "sagwan.game.released:protocol.GameStateSync",
    },
    "gateway.routes": {
        "GuestLogin": "gateway.accounts.views:GuestLogin",
        "MAX_TRACKED_ADDRESSES": "gateway.accounts.routes:MAX_TRACKED_ADDRESSES",
    },
    "gateway.services": {
        "Services.names": "sagwan.game.released:names",
    },
    "gateway.views": _names(
        "gateway.game.views", "Names HeroView HeroSync hero_view room_view hero_sync"
    ),
    "ops.analytics.queries": {
        "dashboards": "ops.game.dashboards:dashboards",
    },
    "ops.command_line.terminal": _names("ops.command_line.options", "DEFAULT_DB Db Json"),
    "ops.commands.content": {
        "cards": "ops.game.commands.cards:cards",
    },
    "ops.commands.support": _names("ops.game.commands.correct", "Kind correct"),
    "ops.console.pages.analytics": _names("ops.game.pages.analytics", "EXAMPLE dashboards"),
    "ops.content.loader": {
        "BUILT_IN": "sagwan.game.released:BUILT_IN",
    },
    "ops.files.xlsx": {"MAX_UNPACKED_BYTES": "ops.files.archive:MAX_UNPACKED_BYTES"},
    "ops.game.live": {
        "MOST_ROOMS": "ops.staff.rooms:MOST_ROOMS",
    },
    "ops.game.pages.heroes": {
        "Search": "ops.console.pages.players:Search",
    },
    "ops.game.story.telling": {
        "remarked": "ops.command_line.tables:remarked",
    },
    "ops.game.story.words": {
        "clock": "ops.staff.words:clock",
    },
    "ops.game.tables": {
        "differences_table": "ops.command_line.tables:differences_table",
    },
    "ops.serving.server": {
        "Server.steward": ".lease_keeper",
    },
    "ops.game.corrections": {
        "MAX_BAN_HOURS": "rules.account.commands:MAX_BAN_HOURS",
    },
    "ops.staff.api.matches": _names(
        "gateway.recordings", "NO_SUCH_MATCH NOT_IN_MATCH Cursor Damage CommitsPage"
    ),
    "ops.staff.api.recovery": _names("ops.game.api.imports", "Heroes import_heroes"),
    "ops.staff.calls": {
        "Desk": "ops.staff.calls:StaffServices",
        "Call.desk": ".shared",
    },
    "ops.staff.players": _names("gateway.accounts.erasure", "SCRUB_TRIES SCRUB_PAUSE_S"),
    "ops.staff.views": {
        "found_view": "ops.game.heroes:found_view",
    },
    "ops.staff.words": {
        "Words.term": "ops.game.story.words:Words.term",
        "Words.hero_class": "ops.game.story.words:Words.hero_class",
        "Words.enemy": "ops.game.story.words:Words.enemy",
        "Words.cause": "ops.game.story.words:Words.cause",
        "Words.stats": "ops.game.story.words:Words.stats",
    },
    "persistence.accounts.personal": _names("persistence.game.roster", "names_of heroes_named"),
    "persistence.accounts.players": _names(
        "persistence.game.roster", "enrol_hero heroes_of owner_of"
    ),
    "persistence.db.engines": {"parse_location": "persistence.db.locations:parse_location"},
    "persistence.db.writer": {"LATENCY_BUCKETS_S": "persistence.latencies:LATENCY_BUCKETS_S"},
    "persistence.game.models": {
        "ROOM": "sagwan.game:app.rooms.model",
        "MODELS": "sagwan.game:app.models",
        "model_of": "sagwan.game:app.model_of",
    },
    "persistence.game.timeline": {
        "Place": "persistence.game.timeline_index:SortKey",
    },
    "persistence.integrity.traces": {
        "heroes_among": "persistence.game.roster:heroes_among",
    },
    "persistence.mail.outbox": {"Posted.letter": "sagwan.game.released:letter"},
    "persistence.projections.days": {"HeroDays.today": "sagwan.game.released:today"},
    "persistence.projector.definition": {
        "OWNER_COLUMNS": "sagwan.game.released:OWNER_COLUMNS",
    },
    "persistence.query.sqlite": {"rows_of": "sagwan.game.released:rows_of"},
    "persistence.repair.apply": {
        "closing": "persistence.rooms.storage:closing",
        "enrol_again": "persistence.game.hero_storage:enrol_again",
    },
    "rules.room.decisions": {
        "decide": "sagwan.game:app.rooms.decide",
        "letters": "sagwan.game.released:room_letters",
    },
    "rules.room.state": {
        "fold": "sagwan.game:app.rooms.fold",
        "Room.free_seats": "sagwan.game.released:free_seats",
    },
}
"""By the module that had them, under its name of today. `Class.name` is a method or a property, and
its target may be `.name` on the same object."""

KEYWORDS = {
    "actors.cluster.directory": {"ClusterDirectory.__init__": {"tenure": "ownership"}},
    "ops.cluster.membership": {"attach": {"steward": "lease_keeper", "names": "texts"}},
    "ops.console.login": {"add_to": {"desk": "shared"}, "visitor": {"desk": "shared"}},
    "ops.console.visit": {"Visit.__init__": {"desk": "shared"}},
    "ops.serving.server": {"Server.__init__": {"steward": "lease_keeper"}},
    "ops.staff.calls": {"Call.__init__": {"desk": "shared"}},
    "ops.staff.dispatch": {"add_staff_routes": {"desk": "shared"}},
    "ops.staff.local": {"listed": {"desk": "shared"}},
}
"""Renamed parameters. Each function gets a wrapper, so list none that a command or a tick calls."""

CONSTANTS = {
    "actors.boss": {"BossActor.snapshot_every": 100},
    "actors.hero": {"HeroActor.snapshot_every": 32},
    "actors.room": {"RoomActor.snapshot_every": 200},
}
"""What a class had as a constant, and its base now works out for each instance."""

SHORT_PATHS = {
    "accepted": "actors.messages:Accepted",
    "if_unchanged": "rules.hero.commands:IfUnchanged",
}
"""The names under which the first release sends these classes between nodes."""


def first_path(kind: type) -> str:
    """Where the earliest release had a class, which is a path that every release can import."""
    path = f"{kind.__module__}:{kind.__name__}"
    path = next((f"{at}:{n}" for at in NAMES for n, now in NAMES[at].items() if now == path), path)
    module, name = path.split(":")
    return f"{next((old for old, new in MODULES.items() if new == module), module)}:{name}"


def install() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, module = name.rpartition(".")
        if name in MODULES:
            return ModuleSpec(name, _Alias(MODULES[name]))
        if package in MODULES:
            return ModuleSpec(name, _Alias(f"{MODULES[package]}.{module}"))
        is_listed = name in NAMES or name in KEYWORDS or name in CONSTANTS
        spec = PathFinder.find_spec(name, path) if is_listed else None
        if spec is not None and spec.origin is not None:
            spec.loader = _WithOldNames(name, spec.origin)
        return spec


class _Alias(Loader):
    """Both names give the very same module, so its classes and its state are shared."""

    def __init__(self, new_name: str) -> None:
        self._new_name = new_name

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._new_name)


class _WithOldNames(SourceFileLoader):
    """A target is imported only when it is asked for, since many are the built-in game's."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_old_name, module.__name__)
        for name, target in NAMES.get(module.__name__, {}).items():
            if "." in name:
                owner, member = name.split(".")
                setattr(getattr(module, owner), member, _OldMember(target))
        for name, value in CONSTANTS.get(module.__name__, {}).items():
            owner, member = name.split(".")
            kind = getattr(module, owner)
            setattr(kind, member, _OldConstant(value, getattr(kind, member)))
        for name, renamed in KEYWORDS.get(module.__name__, {}).items():
            owner, _, member = name.rpartition(".")
            holder = getattr(module, owner) if owner else module
            setattr(holder, member, _with_old_keywords(getattr(holder, member), renamed))


def _with_old_keywords(function: Callable[..., Any], renamed: dict[str, str]) -> Any:
    @wraps(function)
    def call(*args: Any, **named: Any) -> Any:
        old = {new: named.pop(name) for name, new in renamed.items() if name in named}
        return function(*args, **named | old)

    vars(call)["renamed"] = renamed
    return call


def _old_name(module: str, name: str) -> Any:
    if name not in NAMES.get(module, ()):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return resolve_name(NAMES[module][name])


class _OldMember:
    def __init__(self, target: str) -> None:
        self._target = target

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:  # Tools that list a class's members must not import the target.
            return self
        if self._target.startswith("."):
            return getattr(instance, self._target[1:])
        return resolve_name(self._target).__get__(instance, owner)


class _OldConstant:
    def __init__(self, value: object, now: property) -> None:
        self._value, self._now = value, now

    def __get__(self, instance: object, owner: type) -> Any:
        return self._value if instance is None else self._now.__get__(instance, owner)
