"""`sagwan status`."""

from typing import TYPE_CHECKING

import typer

from ops.command_line.options import DEFAULT_DB, Db, Json
from ops.command_line.terminal import out, print_json

if TYPE_CHECKING:
    from persistence.nodes.status import Status

app = typer.Typer()


@app.command()
def status(db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Show a store's nodes, their partitions and their load."""
    from ops.command_line.lookup import reading
    from persistence.nodes import status as store

    with reading(db) as connection:
        found = store.status(connection)
    if as_json:
        print_json(found)
    else:
        _show(found)


def _show(found: "Status") -> None:
    from rich.table import Table
    from rich.text import Text

    table = Table("Node", "Address", "State", box=None, padding=(0, 2, 0, 0), header_style="dim")
    for heading in ("Partitions", "Players", "Rooms", "Actors"):
        table.add_column(heading, justify="right")
    for node in found.nodes:
        state = Text("up", "green") if node.alive else Text("gone", "red")
        figures = (len(node.partitions), node.connections, node.rooms, node.actors)
        table.add_row(node.node, node.url, state, *(f"{figure:,}" for figure in figures))
    out.print(table if found.nodes else "No cluster runs on this store.")
    if found.unserved_partitions:
        out.print(f"{found.unserved_partitions} partitions have no node.", style="red")
    rooms = ", ".join(f"{count:,} {status}" for status, count in sorted(found.rooms.items()))
    out.print(f"\nRooms: {rooms or 'none'}. Seated players: {found.seated_players:,}.")
    out.print(
        f"Letters waiting: {found.waiting_letters:,}. "
        f"Streams in quarantine: {found.quarantined_streams:,}."
    )
