"""Exporting on request, to a folder of the server's."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from events.base import Value
from gateway.http import Refused
from gateway.inbound import PRINTABLE
from ops.command_line.terminal import Failure
from ops.console.problems import Invalid
from ops.export import running
from ops.export.folder import LOCK
from ops.export.running import Exported
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.projector.running import caught_up
from persistence.tasks import wait_at_most
from rules.refusal import refusal

PROJECTIONS_WAIT_S = 5

BAD_FOLDER = refusal(
    "BAD_MESSAGE", "Give the whole path of a folder on the server that is empty or holds an export."
)

routes = Routes()


class ExportOrder(Value, frozen=True):
    directory: Annotated[str, Meta(max_length=4096, pattern=PRINTABLE)]
    """On the server's machine."""
    no_tables: bool = False


@routes.post("/v1/staff/export", role="admin", body=ExportOrder, reply=Exported)
async def export(call: Call, order: ExportOrder) -> Exported:
    """Write events and tables as Parquet, going on from the last export to this folder."""
    directory, reader = Path(order.directory), call.shared.feed_reader
    if not await asyncio.to_thread(_may_write_to, directory):
        raise Invalid("directory", BAD_FOLDER)
    await call.world.writer.write([call.audit("export_parquet", {"folder": order.directory})])
    await wait_at_most(PROJECTIONS_WAIT_S, caught_up(call.database))

    def end_with_the_server(_commits: int) -> None:
        if reader.is_stopping:
            raise Failure("the server is stopping")

    try:
        return await asyncio.to_thread(
            running.run,
            call.database,
            directory,
            with_tables=not order.no_tables,
            progress=end_with_the_server,
        )
    except Failure as error:
        raise Refused(refusal("WRONG_STATE", "The export failed: {error}", error=error)) from None


def _may_write_to(directory: Path) -> bool:
    """A slip in a path must not leave files about on the server."""
    with suppress(OSError):
        names = [entry.name for entry in directory.iterdir()] if directory.is_absolute() else None
        return names is not None and (not names or LOCK in names)
    return False
