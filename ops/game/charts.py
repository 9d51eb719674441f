"""Shapes the dashboards' answers into what templates/charts.html draws."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from functools import partial
from typing import Any

from ops.analytics.queries import Asked
from ops.console.charts import Bar, Grid, Share
from ops.console.viewer import Viewer
from persistence.game.dashboards import MOST_DAYS, RETENTION_DAYS
from rules.content import Content
from rules.languages import BUILT_IN, Languages
from rules.text import plural

FEWEST_DAYS = 14
MOST_VERSIONS = 4


def names_in(content: Content, viewer: Viewer) -> dict[str, str]:
    """For classes, cards and patterns. One that today's content lacks is shown by its id."""
    named: list[Mapping[str, Any]] = [content.classes, content.advancements, content.cards]
    named += [sheet.patterns for sheet in content.boss.roster.values()]
    return {key: row.name.say(viewer.locale) for table in named for key, row in table.items()}


class Charts:
    def __init__(
        self,
        asked: dict[str, Asked],
        content: Content,
        viewer: Viewer,
        known: Languages = BUILT_IN,
        content_names: Mapping[str, str] = {},
    ) -> None:
        self._content_names = content_names
        self._rows = {name: one.rows for name, one in asked.items()}
        self._levels = [name.removeprefix("level_") for name in asked["funnel"].columns[1:]]
        self._content, self.say = content, partial(known.translate, viewer.locale)
        self._names = names_in(content, viewer)

    def content_name(self, version: str) -> str:
        """One that was never published goes by its hash."""
        return self._content_names.get(version, version)

    def players(self, today: date = date.max) -> list[Bar]:
        """Days without play are drawn too, but none that a wrong clock put in the future."""
        rows = self._rows["players"]
        counts = {day: (players, new) for day, players, new in rows if day <= str(today)}
        if not counts:
            return []
        first, last = date.fromisoformat(min(counts)), date.fromisoformat(max(counts))
        span = min(MOST_DAYS, max(FEWEST_DAYS, (last - first).days + 1))
        bars = []
        for back in reversed(range(span)):
            day = str(last - timedelta(back))
            players, new = counts.get(day, (0, 0))
            both = plural("{count:,} player, {new:,} new", "{count:,} players, {new:,} new")
            note = self.say(both, count=players, new=new)
            bars.append(Bar(day, (players - new, new), note=note))
        return bars

    def retention(self, today: date) -> Grid:
        """A day that is not over yet is blank, since its share would be too low."""
        columns = [(self.say("Day {days}", days=days), "") for days in RETENTION_DAYS]
        rows = []
        for first_day, cohort, *returned in self._rows["retention"]:
            age = (today - date.fromisoformat(first_day)).days
            pairs = zip(RETENTION_DAYS, returned, strict=True)
            shares = [Share(n / cohort, cohort) if days < age else None for days, n in pairs]
            rows.append((first_day, shares))
        return Grid(columns, rows)

    def funnel(self) -> list[Bar]:
        counts = self._rows["funnel"][0]
        labels = [self.say("Level {level}", level=level) for level in self._levels]
        return [
            Bar(label, [count], f"{count / counts[0]:.0%}", f"{count:,}")
            for label, count in zip([self.say("Created"), *labels], counts, strict=True)
            if counts[0]
        ]

    def classes(self) -> list[Bar]:
        """Each base class, split into those who have not advanced and each path."""
        by_base: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        for base, path, heroes in self._rows["classes"]:
            by_base[base][path] = heroes
        bars = []
        for base, counts in sorted(by_base.items(), key=lambda item: -item[1].total()):
            known = (key for key, it in self._content.advancements.items() if it.base_class == base)
            paths = list(dict.fromkeys([*known, *filter(None, counts)]))
            note = " · ".join(f"{self._name(path)} {counts[path]:,}" for path in paths)
            parts = [counts[path] for path in (None, *paths)]
            bars.append(Bar(self._name(base), parts, f"{counts.total():,}", note))
        return bars

    def wins(self) -> Grid:
        """Modes stay apart, since a rate across them would mostly tell which was played."""
        newest_first = [version for version, _ in self._rows["versions"]]
        rates = {(row[0], row[1], row[2]): Share(row[4], row[3]) for row in self._rows["wins"]}
        played = {version for _, _, version in rates}
        shown = [version for version in newest_first if version in played][:MOST_VERSIONS][::-1]
        cuts = {(mode, version) for _, mode, version in rates if version in shown}
        columns = sorted(cuts, key=lambda cut: (cut[0], shown.index(cut[1])))
        seen = {kind for kind, _, version in rates if version in shown}
        return Grid(
            [(mode, self.content_name(version)) for mode, version in columns],
            [
                (self._name(kind), [rates.get((kind, *column)) for column in columns])
                for kind in dict.fromkeys([*self._names, *sorted(seen)])
                if kind in seen
            ],
        )

    def deaths(self) -> list[Bar]:
        by_pattern: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for pattern, phase, deaths in self._rows["deaths"]:
            by_pattern[pattern][phase] = deaths
        total = sum(counts.total() for counts in by_pattern.values())
        return [
            Bar(
                self._name(pattern),
                [counts[phase] for phase in range(1, max(counts) + 1)],
                f"{counts.total() / total:.0%}",
                f"{counts.total():,}",
            )
            for pattern, counts in sorted(by_pattern.items(), key=lambda item: -item[1].total())
        ]

    def cards(self) -> list[Bar]:
        return [
            Bar(self._name(card), [picks / offers], f"{picks / offers:.0%}", f"{picks}/{offers}")
            for card, offers, picks in self._rows["cards"]
        ]

    def awakenings(self) -> list[Bar]:
        return [Bar(self._name(card), [n], f"{n:,}") for card, n in self._rows["awakenings"]]

    def _name(self, key: str) -> str:
        return self._names.get(key, key)
