"""Pick and win rates by card, over simulated survivor runs."""

from collections import Counter

from rich import box
from rich.table import Table
from rich.text import Text

from events.match import MatchEnded
from events.survivor import Awakened, CardPicked, CardsOffered
from ops.game.simulation.stage import Played
from rules.content import Content


class CardTally:
    def __init__(self) -> None:
        self._runs = self._awakened_runs = 0
        self._offered, self._picked = Counter[str](), Counter[str]()
        self._held, self._won = Counter[str](), Counter[str]()

    def add(self, played: Played) -> None:
        held, awakened = set[str](), False
        for event in (event for commit in played.commits for event in commit.events):
            match event:
                case CardsOffered():
                    self._offered.update(event.cards)
                case CardPicked(from_chest=False):
                    self._picked[event.card] += 1
                    held.add(event.card)
                case Awakened():
                    held.add(event.card)
                    awakened = True
                case MatchEnded(outcome="victory"):
                    self._won.update(held)
        self._held.update(held)
        self._runs += 1
        self._awakened_runs += awakened

    def table(self, content: Content) -> Table:
        table = Table(
            title=f"Cards: {self._awakened_runs} of {self._runs} runs reached an awakening",
            caption="Pick rate: of the times it was offered. Win rate: of the runs that held it.",
            box=box.SIMPLE_HEAD,
            title_justify="left",
            caption_justify="left",
        )
        table.add_column("Card")
        table.add_column("Name")
        for heading in ("Offered", "Pick rate", "Runs", "Win rate"):
            table.add_column(heading, justify="right")
        for key, card in content.cards.items():
            offered, held = self._offered[key], self._held[key]
            table.add_row(
                key,
                Text(card.name.en),
                "-" if card.kind == "awakening" else str(offered),
                _rate(self._picked[key], offered),
                str(held),
                _rate(self._won[key], held),
            )
        return table


def _rate(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"
