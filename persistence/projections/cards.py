"""What survivors are offered, and what they take."""

from msgspec import field

from events.match import MatchStarted
from events.survivor import Awakened, CardPicked, CardsOffered, RunLeveledUp
from persistence.projector.definition import Rows, Stamp, TableRow, on
from persistence.projector.in_match import InMatch


class CardOffer(TableRow):
    """Each card of each offer."""

    table = "card_offers"
    key = ("match_id", "run_level", "card")

    match_id: str
    run_level: int
    card: str
    hero_id: str
    room_id: str
    slot: int
    picked: int | None = None


class CardPick(TableRow):
    """Each card that was taken or raised, from an offer or a chest."""

    table = "card_picks"
    key = ("match_id", "card", "card_level")

    match_id: str
    card: str
    card_level: int
    hero_id: str
    room_id: str
    run_level: int
    t: int | None
    from_chest: int


class Awakening(TableRow):
    """Each awakening."""

    table = "awakenings"
    key = ("match_id", "card")

    match_id: str
    card: str
    hero_id: str
    room_id: str
    run_level: int
    t: int | None
    active: str
    passive: str


class Cards(InMatch):
    edition = "d3d694fe"

    run_level: int = 1
    offered: list[CardOffer] = field(default_factory=list)

    @on(MatchStarted)
    def started(self, _event: MatchStarted, _: Stamp) -> None:
        self.run_level, self.offered = 1, []

    @on(RunLeveledUp)
    def leveled(self, event: RunLeveledUp, _: Stamp) -> None:
        self.run_level = event.level

    @on(CardsOffered)
    def were_offered(self, event: CardsOffered, _: Stamp) -> Rows:
        self.offered = [
            CardOffer(self.match_id, self.run_level, card, event.hero, self.room_id, slot)
            for slot, card in enumerate(event.cards, start=1)
        ]
        yield from self.offered

    @on(CardPicked)
    def picked(self, event: CardPicked, stamp: Stamp) -> Rows:
        where = (event.hero, self.room_id, self.run_level, stamp.t)
        yield CardPick(self.match_id, event.card, event.level, *where, int(event.from_chest))
        if not event.from_chest:
            for offer in self.offered:
                offer.picked = int(offer.card == event.card)
                yield offer
            self.offered = []

    @on(Awakened)
    def awakened(self, event: Awakened, stamp: Stamp) -> Rows:
        where = (event.hero, self.room_id, self.run_level, stamp.t)
        yield Awakening(self.match_id, event.card, *where, event.active, event.passive)
