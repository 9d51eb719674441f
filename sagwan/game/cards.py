"""For a feature that takes part in survivor runs."""

from collections.abc import Collection

from msgspec.structs import replace

from rules.combat.scene import Scene
from rules.match.modes import MODES
from rules.survivor.draws import draw
from sagwan import MatchContext


def draw_cards(context: MatchContext, without: Collection[str] = ()) -> tuple[str, ...]:
    """As a new level would, for a `CardsOffered`. There may be fewer, or none."""
    # The run's own dice would give the same cards again, since its clock waits during an offer.
    run = replace(context.room.match, seed=context.roll(2**53))
    return draw(Scene(run, MODES[run.mode], context.t, context.content), without)
