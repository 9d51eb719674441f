"""The village's tables for analysts."""

from typing import ClassVar

import msgspec
from msgspec import field

from sagwan import MatchStarted, Projection, Restored, Rows, Stamp, TableRow, Time, on
from sagwan.game.village import gold, mail, rewinding, traits
from sagwan.game.village.matches import DifficultySet
from sagwan.game.village.runs import TraitsApplied
from sagwan.game.village.state import Village, village


class GoldEntry(TableRow):
    """Each change of a player's gold. The sum of their amounts is their gold."""

    table = "gold_ledger"
    key = ("player_id", "version")
    indexes = (("at",),)

    player_id: str
    version: int
    at: Time
    amount: int
    reason: str
    balance: int
    match_id: str | None = None
    mode: str | None = None
    difficulty: int | None = None
    trait: str | None = None


@village.projection(GoldEntry)
class Ledger(Projection):
    edition = 1

    balance: int = 0

    @on(gold.GoldEarned)
    def earned(self, event: gold.GoldEarned, stamp: Stamp) -> Rows:
        return self._entry(stamp, event.gold, "match", event.match_id, event.mode, event.difficulty)

    @on(gold.GoldGranted)
    def granted(self, event: gold.GoldGranted, stamp: Stamp) -> Rows:
        return self._entry(stamp, event.gold, "grant")

    @on(gold.GoldTakenBack)
    def taken_back(self, event: gold.GoldTakenBack, stamp: Stamp) -> Rows:
        return self._entry(stamp, -event.gold, "take_back")

    @on(mail.MailClaimed)
    def claimed(self, event: mail.MailClaimed, stamp: Stamp) -> Rows:
        return self._entry(stamp, event.gold, "mail")

    @on(traits.TraitBought)
    def bought(self, event: traits.TraitBought, stamp: Stamp) -> Rows:
        return self._entry(stamp, -event.price, "trait", trait=event.trait)

    @on(traits.TraitsRefunded)
    def refunded(self, event: traits.TraitsRefunded, stamp: Stamp) -> Rows:
        return self._entry(stamp, event.gold, "refund")

    @on(rewinding.VillageRewound)
    def rewound(self, event: rewinding.VillageRewound, stamp: Stamp) -> Rows:
        return self._entry(stamp, event.gold - event.gold_before, "rewind")

    @on(Restored)
    def restored(self, event: Restored, stamp: Stamp) -> Rows:
        return self._entry(stamp, _state_in(event).gold - self.balance, "restore")

    def _entry(
        self,
        stamp: Stamp,
        amount: int,
        reason: str,
        match_id: str | None = None,
        mode: str | None = None,
        difficulty: int | None = None,
        trait: str | None = None,
    ) -> Rows:
        if amount:
            self.balance += amount
            change = stamp.id, stamp.version, stamp.at, amount, reason, self.balance
            yield GoldEntry(*change, match_id, mode, difficulty, trait)


class PlayerTrait(TableRow):
    """Each trait that a player has bought, with its rank now, which is 0 after a refund."""

    table = "player_traits"
    key = ("player_id", "trait")

    player_id: str
    trait: str
    rank: int
    changed_at: Time


class PlayerDifficulty(TableRow):
    """The highest difficulty that is open to a player, in each mode in which they have won."""

    table = "player_difficulties"
    key = ("player_id", "mode")

    player_id: str
    mode: str
    difficulty: int
    changed_at: Time


@village.projection(PlayerTrait, PlayerDifficulty)
class Growth(Projection):
    edition = 1

    ranks: dict[str, int] = field(default_factory=dict)
    difficulties: dict[str, int] = field(default_factory=dict)

    @on(traits.TraitBought)
    def bought(self, event: traits.TraitBought, stamp: Stamp) -> Rows:
        return self._become(stamp, self.ranks | {event.trait: event.rank}, self.difficulties)

    @on(traits.TraitsRefunded)
    def refunded(self, _event: traits.TraitsRefunded, stamp: Stamp) -> Rows:
        return self._become(stamp, {}, self.difficulties)

    @on(gold.DifficultyOpened)
    def opened(self, event: gold.DifficultyOpened, stamp: Stamp) -> Rows:
        return self._become(stamp, self.ranks, self.difficulties | {event.mode: event.difficulty})

    @on(Restored)
    def restored(self, event: Restored, stamp: Stamp) -> Rows:
        state = _state_in(event)
        return self._become(stamp, state.traits, state.difficulties)

    def _become(self, stamp: Stamp, ranks: dict[str, int], difficulties: dict[str, int]) -> Rows:
        for trait in self.ranks | ranks:
            if (rank := ranks.get(trait, 0)) != self.ranks.get(trait):
                yield PlayerTrait(stamp.id, trait, rank, stamp.at)
        for mode in self.difficulties | difficulties:
            if (highest := difficulties.get(mode, 1)) != self.difficulties.get(mode):
                yield PlayerDifficulty(stamp.id, mode, highest, stamp.at)
        self.ranks, self.difficulties = ranks, difficulties


class MatchDifficulty(TableRow):
    """The difficulty of each match. One from before the village has no row, and was at 1."""

    table = "match_difficulties"
    key = ("match_id",)

    match_id: str
    room_id: str
    difficulty: int


class RunTrait(TableRow):
    """Each trait that a run began with."""

    table = "run_traits"
    key = ("match_id", "trait")

    match_id: str
    trait: str
    room_id: str
    rank: int


@village.projection(MatchDifficulty, RunTrait)
class Matches(Projection):
    follows: ClassVar[str] = "room"
    edition = 1

    match_id: str = ""

    @on(MatchStarted)
    def started(self, event: MatchStarted, _: Stamp) -> None:
        self.match_id = event.match_id

    @on(DifficultySet)
    def begun(self, event: DifficultySet, stamp: Stamp) -> Rows:
        yield MatchDifficulty(self.match_id, stamp.id, event.difficulty)

    @on(TraitsApplied)
    def applied(self, event: TraitsApplied, stamp: Stamp) -> Rows:
        for trait, rank in event.traits.items():
            yield RunTrait(self.match_id, trait, stamp.id, rank)


def _state_in(event: Restored) -> Village:
    return msgspec.convert(event.state, Village)
