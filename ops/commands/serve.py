"""`sagwan serve`."""

import asyncio
import gc
import os
import re
import signal
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import structlog
import typer

from events.streams import MAX_PARTITIONS
from ops.command_line.options import (
    ARCHIVE_AGE,
    DEFAULT_DB,
    ArchiveTo,
    ContentFolder,
    Db,
    Json,
    Port,
    duration_ms,
    setting,
)
from ops.command_line.terminal import Failure, out, print_json
from ops.serving.logs import Level

if TYPE_CHECKING:
    from gateway.accounts.providers import Oidc
    from ops.serving.server import Server, Settings

app = typer.Typer()
logger = structlog.get_logger()


@app.command()
def serve(
    db: Db = DEFAULT_DB,
    host: Annotated[str, setting("--host", "Listen here.")] = "127.0.0.1",
    port: Port = 8700,
    content: ContentFolder = None,
    nats: Annotated[
        str | None, setting("--nats", "Join a cluster through this broker. Needs PostgreSQL.")
    ] = None,
    nats_ca: Annotated[
        Path | None, setting("--nats-ca", "Who signed the broker's certificate.")
    ] = None,
    rate_limit: Annotated[
        int,
        setting(
            "--rate-limit",
            "Messages a second for a connection, and logins for an address. 0 lifts both.",
            min=0,
        ),
    ] = 60,
    token_seconds: Annotated[
        int, setting("--token-seconds", "How long a player's token lasts.", min=1)
    ] = 86_400,
    allow_origin: Annotated[
        list[str] | None, setting("--allow-origin", "A site whose pages may log players in.")
    ] = None,
    proxies: Annotated[
        int, setting("--proxies", "How many reverse proxies stand in front.", min=0)
    ] = 0,
    log_level: Annotated[Level, setting("--log-level")] = "info",
    as_json: Json = False,
    request_seconds: Annotated[
        int,
        setting(
            "--request-seconds",
            "How long an HTTP connection may stay idle, or take to send a request.",
            min=1,
        ),
    ] = 20,
    max_rooms: Annotated[
        int | None, setting("--max-rooms", "Refuse new rooms while this many are open.", min=1)
    ] = None,
    no_shed: Annotated[
        bool, setting("--no-shed", "Admit new matches even under overload.")
    ] = False,
    oidc: Annotated[
        list[str] | None,
        setting(
            "--oidc",
            "An OpenID Connect provider that players may log in with. Repeatable.",
            metavar="ISSUER,AUDIENCE",
        ),
    ] = None,
    min_client_version: Annotated[
        str | None, setting("--min-client-version", "Turn older clients away, such as 1.4.2.")
    ] = None,
    no_compression: Annotated[
        bool, setting("--no-compression", "Save CPU, and send about four times the bytes.")
    ] = False,
    partitions: Annotated[
        int | None,
        setting(
            "--partitions",
            "The most nodes that a new store can ever use. 64 if not given.",
            min=1,
            max=MAX_PARTITIONS,
        ),
    ] = None,
    archive_after: Annotated[
        str,
        setting(
            "--archive-after",
            "Archive what ended this long ago, such as 12h; or `never`.",
            metavar="DURATION",
        ),
    ] = ARCHIVE_AGE,
    archive_to: ArchiveTo = None,
) -> None:
    """Create or upgrade the store, and serve the game.

    SAGWAN_ADMIN_TOKEN is the staff token; without it, the first start makes one and shows it once.
    SAGWAN_SECRET signs players' tokens; without it, the store keeps a key of its own.
    """
    from gateway.inbound import DOTTED
    from gateway.limits import Limits
    from ops.content import builtin, load
    from ops.content.loader import guessed_encodings
    from ops.serving import logs, loops, open_files
    from ops.serving.server import Settings
    from ops.serving.shutdown import ignore_hangups

    if min_client_version is not None and not re.match(DOTTED, min_client_version):
        raise Failure("--min-client-version takes dotted numbers, such as 1.4.2")
    age_ms = None if archive_after == "never" else duration_ms(archive_after, "--archive-after")
    logs.configure(log_level, as_json=as_json)
    ignore_hangups()
    open_files.raise_limit()
    settings = Settings(
        db=db,
        host=host,
        port=port,
        content=load(content) if content else builtin(),
        admin_token=os.environ.get("SAGWAN_ADMIN_TOKEN"),
        secret=os.environ.get("SAGWAN_SECRET"),
        nats=nats,
        nats_ca=nats_ca,
        allowed_origins=tuple(allow_origin or ()),
        limits=Limits(
            rate=rate_limit,
            token_s=token_seconds,
            request_s=request_seconds,
            proxies=proxies,
            min_client_version=min_client_version,
            compress=not no_compression,
        ),
        max_rooms=max_rooms,
        shed=not no_shed,
        oidc=_providers(oidc or []),
        partitions=partitions,
        archive_after_ms=age_ms,
        archive_to=archive_to,
    )
    for file, encoding in (guessed_encodings(content) if content else {}).items():
        logger.warning("a content file's encoding was guessed", file=file, encoding=encoding)
    loops.run(_serve_until_signalled(settings, as_json))


def _providers(named: list[str]) -> "tuple[Oidc, ...]":
    from gateway.accounts.providers import Oidc

    if named and not all(map(find_spec, ("authlib", "httpx2"))):
        raise Failure("--oidc needs the `oidc` extra of Sagwan")
    try:
        return tuple(map(Oidc.parse, named))
    except ValueError as error:
        raise Failure(f"--oidc: {error}") from None


async def _serve_until_signalled(settings: "Settings", as_json: bool) -> None:
    from ops.serving.server import serving
    from ops.serving.shutdown import stopping_in_time

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    with ExitStack() as last:
        async with serving(settings) as server:
            # Until here a signal simply ends the process, even while it waits for the store.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
            gc.freeze()  # Tracing every module again would make all rooms late at once.
            _announce(server, as_json)
            await stop.wait()
            logger.info("stopping")
            last.enter_context(stopping_in_time(server.node.world))


def _announce(server: "Server", as_json: bool) -> None:
    from persistence.db.engines import SQLITE_VERSION

    world, token = server.node.world, server.new_admin_token
    facts = {"url": server.url, "store": world.database.name, "content": world.content.version}
    logger.info("serving", **facts, sqlite=SQLITE_VERSION)
    if as_json:
        print_json(facts | ({"adminToken": token} if token else {}))
        sys.stdout.flush()
        return
    out.print(f"Sagwan is serving at {server.url}. Ctrl+C stops it.", style="bold")
    if token:
        out.print(f"The staff token, shown only this once: {token}", soft_wrap=True)
