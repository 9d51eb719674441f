"""`sagwan simulate`."""

from itertools import cycle, islice
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import BadParameter

from events.combat import Mode
from ops.command_line.options import ContentFolder, Json, setting

if TYPE_CHECKING:
    from rules.content import Content

app = typer.Typer()


@app.command()
def simulate(
    mode: Annotated[Mode, setting("--mode")],
    classes: Annotated[
        str,
        setting(
            "--class", "A class; several with commas for a mixed party; or `all` for each in turn."
        ),
    ],
    level: Annotated[
        int | None, setting("--level", "1, or 15 if a class is an advanced one.", min=1)
    ] = None,
    players: Annotated[int | None, setting("--players", "One for each class named.", min=1)] = None,
    seed: Annotated[int, setting("--seed", "Each run takes the next.", min=0, max=2**52)] = 1,
    bot: Annotated[Literal["skilled", "novice", "idle"], setting("--bot")] = "skilled",
    max_seconds: Annotated[
        float, setting("--max-seconds", "Then the bots leave.", min=0, max=86_400)
    ] = 1800,
    runs: Annotated[int, setting("--runs", min=1, max=100_000)] = 1,
    content: ContentFolder = None,
    db: Annotated[str | None, setting("--db", "Keep the play in this store.")] = None,
    as_json: Json = False,
) -> None:
    """Let bots play on a virtual clock. The same arguments give the same matches."""
    from ops.content import builtin, load
    from ops.game.simulation import runs as simulation
    from ops.game.simulation.stage import Plan
    from ops.serving import logs
    from rules.match import max_players

    logs.configure("warning")
    rules = load(content) if content else builtin()
    if (players or len(classes.split(","))) > max_players(mode):
        raise BadParameter(f"{mode} seats at most {max_players(mode)}", param_hint="--players")
    parties = _parties(classes, players, rules)
    level = _level(level, parties, rules)
    plans = [
        Plan(mode, party, level, bot, seed + run, max_seconds)
        for party in parties
        for run in range(runs)
    ]
    simulation.simulate(plans, rules, db, as_json)


def _parties(classes: str, players: int | None, content: "Content") -> list[tuple[str, ...]]:
    known = [*content.classes, *content.advancements]
    if classes == "all":
        return [(kind,) * (players or 1) for kind in known]
    named = [kind.strip() for kind in classes.split(",")]
    for kind in named:
        if kind not in known:
            raise BadParameter(f"{kind!r} is none of {', '.join(known)}", param_hint="--class")
    if players is not None and players < len(named):
        raise BadParameter(f"--class names {len(named)} heroes", param_hint="--players")
    return [tuple(islice(cycle(named), players or len(named)))]


def _level(level: int | None, parties: list[tuple[str, ...]], content: "Content") -> int:
    advanced = any(kind in content.advancements for party in parties for kind in party)
    lowest = content.progression.advancement_level if advanced else 1
    highest = content.progression.level_cap
    if level is not None and not lowest <= level <= highest:
        raise BadParameter(f"for this class it is {lowest} to {highest}", param_hint="--level")
    return level or lowest
