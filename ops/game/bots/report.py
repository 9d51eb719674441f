"""Runs a load for a time, with a progress display, and reports on it."""

import asyncio
from contextlib import suppress

from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table

from ops.command_line.terminal import Failure, err, out, print_json
from ops.game.bots.load import Load, Tally

REFRESH_S = 0.25


async def run_and_report(load: Load, players: int, seconds: float, as_json: bool) -> None:
    clock, tally = asyncio.get_running_loop().time, load.tally
    began_at, most_playing = clock(), 0
    running = asyncio.create_task(load.run(players))
    columns = (BarColumn(20), TimeRemainingColumn(), TextColumn("{task.description}"))
    with (
        Progress(*columns, console=err, transient=True, disable=as_json) as progress,
        suppress(asyncio.CancelledError),  # Ctrl+C still gets the report.
    ):
        bar = progress.add_task("", total=seconds)
        while (elapsed_s := clock() - began_at) < seconds and not running.done():
            most_playing = max(most_playing, tally.playing)
            news = f"{tally.playing} playing, p99 {_ms(tally.commands.percentile_ms(99))} ms"
            progress.update(bar, completed=elapsed_s, description=news)
            await asyncio.sleep(REFRESH_S)
    most_playing, elapsed_s = max(most_playing, tally.playing), clock() - began_at
    running.cancel()
    with suppress(asyncio.CancelledError):
        await running
    (_print_json if as_json else _print)(tally, most_playing, elapsed_s)
    if tally.failures:
        reasons = "; ".join(f"{count} × {why}" for why, count in tally.failures.most_common(3))
        raise Failure(f"some parties gave up: {reasons}")
    if not most_playing:
        why = "the server is full" if tally.turned_away else "is a server at --url?"
        raise Failure(f"no bot got into a match in that time; {why}")


def _print_json(tally: Tally, players: int, elapsed_s: float) -> None:
    print_json(
        {
            "players": players,
            "seconds": round(elapsed_s, 1),
            "commands": tally.commands.summary(),
            "moves": tally.moves.summary(),
            "commits": tally.commits,
            "matches": dict(tally.outcomes),
            "disconnections": tally.disconnections,
            "turnedAway": tally.turned_away,
            "failedParties": tally.failures.total(),
        }
    )


def _print(tally: Tally, players: int, elapsed_s: float) -> None:
    table = Table("Latency in ms", box=None, padding=(0, 2, 0, 0), header_style="dim")
    for heading in ("Count", "p50", "p90", "p99", "Max"):
        table.add_column(heading, justify="right")
    for label, waits in (("Command to reply", tally.commands), ("Move to Moved", tally.moves)):
        table.add_row(label, *map(_ms, waits.summary().values()))
    matches = ", ".join(f"{count} {outcome}" for outcome, count in tally.outcomes.items())
    out.print(f"{players:,} bots played for {elapsed_s:.0f} s.\n", table)
    out.print("A move waits for the next tick, so up to 50 ms is as it should be.\n", style="dim")
    out.print(f"Commits received: {tally.commits / elapsed_s:,.0f} a second.")
    out.print(f"Matches ended: {matches or 'none'}. Connections lost: {tally.disconnections}.")
    if tally.turned_away:
        out.print(f"Turned away by a full server: {tally.turned_away:,} times.")


def _ms(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:,.10g}"
