"""What matches pay, and what support grants or takes back."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from sagwan import Context, Correction, Decision, Event, Letter, Phrase, Refusal, Words, refusal
from sagwan.game.village.state import Pay, Village, village

Amount = Annotated[int, Meta(ge=1, le=10**9)]

MODE_NAMES = {"arena": Phrase("Arena"), "boss": Phrase("Boss"), "survivor": Phrase("Survivor")}


def not_enough_gold(needed: int, held: int) -> Refusal:
    return refusal(
        "NOT_ENOUGH_GOLD",
        "That takes {needed:,} gold, and there is only {held:,}.",
        needed=needed,
        held=held,
    )


class PayGold(Letter):
    match_id: str
    mode: str
    difficulty: int
    gold: int
    opens: int | None = None
    """The next difficulty, after a win."""


class GoldEarned(Event):
    match_id: str
    mode: str
    difficulty: int
    gold: int


class DifficultyOpened(Event):
    mode: str
    difficulty: int


@village.letter(PayGold)
def pay(state: Village, letter: PayGold, context: Context) -> Decision:
    earned = GoldEarned(letter.match_id, letter.mode, letter.difficulty, letter.gold)
    if letter.opens and letter.opens > state.highest(letter.mode):
        return [earned, DifficultyOpened(letter.mode, letter.opens)]
    return [earned]


@village.event(GoldEarned)
def earned(state: Village, event: GoldEarned) -> Village:
    return state.plus(event.gold, last_pay=Pay(event.match_id, event.gold))


@village.event(DifficultyOpened)
def opened(state: Village, event: DifficultyOpened) -> Village:
    return replace(
        state,
        difficulties=state.difficulties | {event.mode: event.difficulty},
        last_pay=state.last_pay and replace(state.last_pay, opened=event.difficulty),
    )


@village.sentence(GoldEarned)
def tell_of_pay(event: GoldEarned, words: Words) -> str:
    return words.say(
        "Earned {gold:,} gold in match {match} ({mode}, difficulty {difficulty})",
        gold=event.gold,
        match=event.match_id,
        mode=words.say(MODE_NAMES[event.mode]),
        difficulty=event.difficulty,
    )


@village.sentence(DifficultyOpened)
def tell_of_opening(event: DifficultyOpened, words: Words) -> str:
    return words.say(
        "Opened difficulty {difficulty} ({mode})",
        mode=words.say(MODE_NAMES[event.mode]),
        difficulty=event.difficulty,
    )


class GrantGold(Correction):
    gold: Amount


class TakeBackGold(Correction):
    gold: Amount


class GoldGranted(Event):
    gold: int


class GoldTakenBack(Event):
    gold: int


@village.correction(GrantGold, Phrase("Grant gold"), gold=Phrase("Gold"))
def grant(state: Village, correction: GrantGold, context: Context) -> Decision:
    return [GoldGranted(correction.gold)]


@village.correction(TakeBackGold, Phrase("Take back gold"), gold=Phrase("Gold"))
def take_back(state: Village, correction: TakeBackGold, context: Context) -> Decision:
    """Nobody is left in debt. Support reaches gold that was spent by refunding the traits first."""
    if correction.gold > state.gold:
        return not_enough_gold(correction.gold, state.gold)
    return [GoldTakenBack(correction.gold)]


@village.event(GoldGranted, "Was granted {gold:,} gold")
def granted(state: Village, event: GoldGranted) -> Village:
    return state.plus(event.gold)


@village.event(GoldTakenBack, "Had {gold:,} gold taken back")
def taken_back(state: Village, event: GoldTakenBack) -> Village:
    return state.plus(-event.gold)
