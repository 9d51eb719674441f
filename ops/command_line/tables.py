"""Differences and commits, laid out for a terminal."""

from collections.abc import Iterable, Mapping
from typing import Any

from rich.table import Column, Table
from rich.text import Text

from events.times import from_iso
from ops.command_line.terminal import one_line, out, warn
from ops.staff import health
from ops.staff.streams import Difference, Told
from ops.staff.words import Words, shown
from persistence.integrity.health import Health
from persistence.streams.remarks import Remark


def differences_table(differences: Iterable[Difference]) -> Table:
    figures = (Column(heading, justify="right") for heading in ("Before", "After"))
    table = Table("", *figures, box=None, pad_edge=False, header_style="dim")
    for each in differences:
        table.add_row(
            *(Text(one_line(shown(cell))) for cell in (each.label, each.before)),
            Text(one_line(shown(each.after)), "bold"),
        )
    return table


def warn_of_damage(found: Health) -> None:
    for sentence in health.sentences(found, Words(None).say):
        warn(f"Warning: {one_line(sentence)}")


def print_mentions(preview: Mapping[str, Any]) -> None:
    """Of an erasure's preview."""
    mentions, total = preview["mentions"], preview["total"]
    out.print(f"Texts about others that name this player: {total:,}", style="bold")
    for one in mentions:
        out.print(f"  - {one_line(one['text'])}", soft_wrap=True)
        out.print(f"  + {one_line(one['afterwards'])}", soft_wrap=True)
        where = " ".join([*one["playerIds"], *one["streams"], f"(copies: {one['copies']:,})"])
        out.print(f"    {one_line(where)}", style="dim", soft_wrap=True)
    if total > len(mentions):
        out.print(f"  And {total - len(mentions):,} more.")


def remarked(remark: Remark, words: Words) -> str:
    by = words.say("By {staff}", staff=remark.staff)
    ticket = words.say(", ticket {ticket}", ticket=remark.ticket)
    return by + (ticket if remark.ticket else "") + (f": {remark.reason}" if remark.reason else "")


def print_commit(commit: Told, words: Words) -> None:
    when = words.time(from_iso(commit.at)) if commit.at else ""
    said = "; ".join(commit.sentences)
    line = Text.assemble((f"{when}  {commit.stream} v{commit.version}  ", "dim"))
    line.append(one_line(said), "red" if commit.damage else "")
    if commit.remark:
        line.append(f". {one_line(remarked(commit.remark, words))}", "italic")
    out.print(line, soft_wrap=True)
