"""Audits a boss fight in the store, and words the result."""

import re
from collections.abc import Iterable
from itertools import tee

from rich import box
from rich.table import Table
from rich.text import Text

from ops.command_line.terminal import Failure
from persistence.db.database import Connection
from persistence.rooms import recordings
from rules.audit import Verdict, gather, judge


def audit_match(connection: Connection, match_id: str) -> list[Verdict]:
    if (opening := recordings.opening_of(connection, match_id)) is None:
        raise Failure(f"no match has the id {match_id!r}")
    if (mode := opening[1].mode) != "boss":
        raise Failure(f"only a boss fight can be audited, and the mode of {match_id} is {mode}")
    steps, answered = tee(recordings.whole(connection, match_id))
    return judge(gather((step[0] for step in steps), (step[1] for step in answered if step[1:])))


def report(verdicts: Iterable[Verdict]) -> Table:
    table = Table("Principle", "Kept", "What the players got", box=box.SIMPLE_HEAD)
    for verdict in verdicts:
        measured = {name: value for name, value in verdict.figures.items() if value is not None}
        lines = [
            Text(", ".join(map(_spelled, measured, measured.values())) or "nothing to measure")
        ]
        lines += [Text(breach, style="red") for breach in verdict.breaches]
        kept = Text("yes", style="green") if verdict.fair else Text("NO", style="bold red")
        table.add_row(f"{verdict.principle:2} {verdict.title}", kept, Text("\n").join(lines))
    return table


def _spelled(name: str, value: float) -> str:
    """From `shortestWindupMs` and 650 to "shortest windup 650 ms"."""
    *words, last = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+|\d+", name))
    if last == "ms":
        amount = f"{value:,} ms" if value < 10_000 else f"{value / 1000:,.0f} s"
    else:
        amount = f"{value:g}%" if last == "pct" else f"{last} {value:,}"
    return " ".join([*words, amount])
