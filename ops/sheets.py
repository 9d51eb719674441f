"""Heroes and their histories, laid out for a terminal."""

from collections.abc import Iterable

from msgspec.structs import astuple
from rich.console import Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from events.times import to_iso
from gateway.views import HeroView
from ops.story import tell
from ops.terminal import out
from persistence.history import Record

_STATS = ("HP", "Attack", "Interval (ms)", "Speed (px/s)", "Range (px)")


def hero_sheet(hero: HeroView, changed_at: int) -> Panel:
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
    title = Text.assemble((hero.name or "(erased)", "bold"), f"  {hero.id}")
    return Panel(body, title=title, title_align="left", expand=False)


def print_history(records: Iterable[Record], hero_id: str, *, fold_combat: bool) -> None:
    day = None
    for record, sentence in tell(records, hero_id, fold_combat=fold_combat):
        if record.at[:10] != day:
            day = record.at[:10]
            out.print(f"{day} (UTC)", style="bold")
        clock = "" if record.t is None else f"{record.t // 60_000}:{record.t % 60_000 / 1000:04.1f}"
        where = f"{record.stream.partition('-')[0]} v{record.version}"
        out.print(
            Text.assemble((f"  {record.at[11:23]}  {where:<11}{clock:>7}  ", "dim"), sentence),
            soft_wrap=True,
        )
    if day is None:
        out.print("Nothing was recorded that fits.")
