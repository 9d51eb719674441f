"""Heroes and their histories, laid out for a terminal."""

from collections.abc import Iterable, Mapping

from msgspec.structs import astuple
from rich.console import Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from events.streams import kind_of
from events.times import from_iso, to_datetime, to_iso
from gateway.game.views import HeroView
from ops.command_line.tables import remarked
from ops.command_line.terminal import one_line, out
from ops.content import builtin
from ops.game.story.telling import tell
from ops.game.story.words import Words
from ops.staff.isolation import legible
from ops.staff.words import clock
from persistence.game.search import Found
from persistence.streams.records import Record
from persistence.streams.remarks import Remark

_STATS = ("HP", "Attack", "Interval (ms)", "Speed (px/s)", "Range (px)")


def hero_sheet(hero: HeroView, changed_at: int, deleted: bool = False) -> Panel:
    path = hero.base_class
    if hero.advanced_class is not None:
        path += f" → {hero.advanced_class}, tier {hero.tier}"
    stats = Table(box=None, padding=(0, 2, 0, 0), header_style="dim")
    stats.add_column("")
    for heading in ("Base", "SP", "Total"):
        stats.add_column(heading, justify="right")
    figures = zip(*map(astuple, (hero.base_stats, hero.sp_upgrades, hero.stats)), strict=True)
    for label, (base, points, total) in zip(_STATS, figures, strict=True):
        stats.add_row(label, str(base), str(points or "·"), Text(str(total), "bold"))
    body = Group(
        Text(f"Level {hero.level} {path}", "bold"),
        Text(f"{hero.xp:,} XP, {hero.sp} SP unspent"),
        Text(f"Skills: {hero.skills.w} (W), {hero.skills.e} (E). Image: {hero.image}\n"),
        stats,
        Text(f"\nVersion {hero.version}, written {to_iso(changed_at)}", "dim"),
    )
    title = Text.assemble((legible(hero.name or "(erased)"), "bold"), f"  {hero.id}")
    if deleted:
        title.append("  (deleted)", "red")
    return Panel(body, title=title, title_align="left", expand=False)


def found_table(found: Iterable[Found]) -> Table:
    table = Table(
        "Name", "Hero", "Player", "Class", "Level", "Last change", box=None, pad_edge=False
    )
    for each in found:
        hero = each.character
        sheet = (hero.current_class, str(hero.level)) if hero else ("(damaged)", "")
        changed = to_iso(each.changed_at)[:16] + "Z" if each.changed_at is not None else ""
        name = Text(legible(each.name or "(erased)"))
        if each.former_name:
            name.append(f" (formerly {legible(each.former_name)})", "dim")
        if each.damaged and hero:
            name.append(" (damaged)", "red")
        if each.deleted:
            name.append(" (deleted)", "red")
        table.add_row(name, each.hero_id, each.player_id, *sheet, changed)
    return table


def print_history(
    records: Iterable[Record],
    hero_id: str,
    *,
    fold_combat: bool,
    words: Words | None = None,
    remarks: Mapping[int, Remark] | None = None,
    names: Mapping[int, str] = {},
) -> None:
    words, unsaid, day = words or Words(builtin()), dict(remarks or {}), None
    for record, sentence in tell(records, words, hero_id, fold_combat=fold_combat, names=names):
        when = to_datetime(from_iso(record.at)).astimezone(words.zone)
        if when.date() != day:
            day = when.date()
            out.print(f"{day} ({words.zone})", style="bold")
        kind, t = kind_of(record.stream), "" if record.t is None else clock(record.t)
        time = when.isoformat(timespec="milliseconds").partition("T")[2]
        where = f"{kind} v{record.version}"
        line = Text.assemble((f"  {time}  {where:<11}{t:>7}  ", "dim"), sentence)
        if kind == "hero" and record.version in unsaid:
            line.append(f". {one_line(remarked(unsaid.pop(record.version), words))}", "italic")
        out.print(line, soft_wrap=True)
    if day is None:
        out.print(words.say("Nothing was recorded that fits."))
