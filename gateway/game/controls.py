"""The built-in game's controls, and the inputs that they make."""

from typing import Annotated

from msgspec import Meta

from rules.features.messages import Control
from rules.match.commands import Input
from rules.room import inputs
from rules.room.mode import Inputs

Axis = Annotated[float, Meta(ge=-1, le=1)]


class Move(Control, frozen=True, tag="move"):
    x: Axis
    y: Axis


class Jump(Control, frozen=True, tag="jump"):
    pass


class Dodge(Control, frozen=True, tag="dodge"):
    x: Axis
    y: Axis


class Parry(Control, frozen=True, tag="parry"):
    pass


class FightInputs(Inputs):
    press = inputs.Press

    def __init__(self) -> None:
        super().__init__(Move, Jump, Dodge, Parry)

    def read(self, control: Control) -> Input:
        match control:
            case Move():
                return Input(move=(control.x, control.y), seq=control.seq)
            case Dodge():
                return Input(dodge=(control.x, control.y), seq=control.seq)
            case _:
                jump = isinstance(control, Jump)
                return Input(jump=jump, parry=not jump, seq=control.seq)

    def fits(self, input: object) -> bool:
        return isinstance(input, Input)

    merged = staticmethod(inputs.merged)

    def held(self, earlier: Input | None, later: Input) -> Input | None:
        return Input(move=later.move) if later.move else earlier
