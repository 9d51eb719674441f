"""What simulated matches came to, as tables."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import mean

from rich import box
from rich.table import Table

from events.combat import Damaged, Died, Healed, SkillUsed
from events.match import MatchEnded, MatchStarted, XpAwarded
from ops.game.simulation.stage import Plan, Played

_FIGURES = ("Dealt", "Taken", "Healed", "Skills", "Deaths", "XP")


@dataclass
class Result:
    plan: Plan
    match_id: str = ""
    outcome: str = ""
    length_ms: int = 0
    heroes: list[Counter[str]] = field(default_factory=list)
    """Each seat's figures."""


def result_of(played: Played) -> Result:
    result = Result(played.plan)
    tally: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for commit in played.commits:
        for event in commit.events:
            match event:
                case Damaged():
                    tally[event.source]["Dealt"] += event.amount
                    tally[event.target]["Taken"] += event.amount
                case Healed():
                    tally[event.source]["Healed"] += event.amount
                case SkillUsed():
                    tally[event.source]["Skills"] += 1
                case Died():
                    tally[event.target]["Deaths"] += 1
                case XpAwarded():
                    tally[event.hero]["XP"] += event.amount
                case MatchStarted():
                    result.match_id = event.match_id
                case MatchEnded():
                    result.outcome, result.length_ms = event.outcome, commit.t or 0
    result.heroes = [tally[hero.id] for hero in played.party]
    return result


def balance_table(results: Sequence[Result]) -> Table:
    """A row for each class of each party, with the means for one hero in one match."""
    plan = results[0].plan
    table = Table(
        title=f"{plan.mode}: {len(plan.classes)} × level {plan.level}, {plan.bot} bots",
        caption="Means for one hero in one match.",
        box=box.SIMPLE_HEAD,
        title_justify="left",
        caption_justify="left",
        collapse_padding=True,
    )
    table.add_column("Class")
    for heading in ("Runs", "Won", "Length", *_FIGURES):
        table.add_column(heading, justify="right")
    by_class: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        for kind in dict.fromkeys(result.plan.classes):
            by_class[kind].append(result)
    for kind, runs in by_class.items():
        heroes = [
            hero
            for run in runs
            for hero, its_kind in zip(run.heroes, run.plan.classes, strict=True)
            if its_kind == kind
        ]
        table.add_row(
            kind,
            str(len(runs)),
            f"{mean(run.outcome == 'victory' for run in runs):.0%}",
            minutes(mean(run.length_ms for run in runs)),
            *(_rounded(mean(hero[figure] for hero in heroes)) for figure in _FIGURES),
        )
    return table


def minutes(length_ms: float) -> str:
    seconds = round(length_ms / 1000)
    return f"{seconds // 60}:{seconds % 60:02}"


def _rounded(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 10 or figure == int(figure) else f"{figure:.1f}"
