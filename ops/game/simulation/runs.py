"""Turns the arguments of `simulate` into matches, plays them and prints what happened."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from rich.progress import track

from ops.command_line.terminal import err, out, print_json
from ops.game.simulation.cards import CardTally
from ops.game.simulation.report import balance_table, minutes, result_of
from ops.game.simulation.stage import Plan, stage
from ops.serving.loops import run_virtually
from persistence.db.database import Access, Database
from persistence.streams.records import records_of
from rules.content import Content


def simulate(plans: Sequence[Plan], content: Content, db: str | None, as_json: bool) -> None:
    with ExitStack() as stack:
        if db is None:
            db = str(Path(stack.enter_context(tempfile.TemporaryDirectory())) / "throwaway.db")
        database = stack.enter_context(Database(db, Access.WRITE, inline=True))
        run_virtually(_play_all(plans, content, database, as_json))


async def _play_all(
    plans: Sequence[Plan], content: Content, database: Database, as_json: bool
) -> None:
    results, cards = [], CardTally()
    quiet = as_json or len(plans) == 1
    async with stage(database, content) as ready:
        for plan in track(plans, "Playing", console=err, transient=True, disable=quiet):
            played = await ready.play(plan)
            if as_json:
                for commit in played.commits:
                    for record in records_of(commit):
                        print_json(record)
            else:
                results.append(result_of(played))
                cards.add(played)
    if len(results) == 1:
        only = results[0]
        out.print(f"Match {only.match_id}: {only.outcome} after {minutes(only.length_ms)}\n")
    if results:
        out.print(balance_table(results))
    if results and plans[0].mode == "survivor":
        out.print()
        out.print(cards.table(content))
