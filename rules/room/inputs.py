"""The built-in game's inputs. Those that arrive between two ticks count as one."""

from rules.match.commands import Input
from rules.room import commands


class Press(commands.Press, frozen=True):
    input: Input


def merged(earlier: Input | None, later: Input) -> Input:
    """The latest direction wins, and no button press is lost."""
    if earlier is None:
        return later
    return Input(
        move=later.move or earlier.move,
        jump=later.jump or earlier.jump,
        dodge=later.dodge or earlier.dodge,
        parry=later.parry or earlier.parry,
        seq=earlier.seq if later.seq is None else later.seq,
    )
