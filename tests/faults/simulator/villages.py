"""Races in each player's village, and the proof that they neither make gold nor lose any."""

import asyncio
from collections import Counter
from contextlib import suppress

from events.times import to_datetime
from ops.staff.correcting import GoBack
from sagwan.game import village
from sagwan.game.village.gold import GoldEarned, GrantGold, PayGold, TakeBackGold
from sagwan.game.village.mail import ClaimMail, SendMail
from sagwan.game.village.rewinding import VillageRewound
from sagwan.game.village.traits import BuyTrait, RefundTraits, TraitBought, TraitsRefunded
from sagwan_client import Refused

ERRANDS = ("buy", "buy", "refund", "claim", "claim", "grant", "take back", "mail", "rewind")


class Villager:
    """Keeps its own books, from the answers that it gets."""

    def __init__(self, player, site):
        self._player, self._site = player, site
        self.given = 0
        """By support, in grants and claimed mail, less what was taken back."""
        self.claimed = Counter()
        self.rewinds = []
        """The versions that each went from and to."""

    @property
    def view(self):
        return self._player.views.get(village.stream(self._player.id)) or {"mail": []}

    async def tend(self, hero_id):
        rng = self._player.rng
        await asyncio.gather(*(self._try(one, hero_id) for one in rng.choices(ERRANDS, k=2)))
        await asyncio.sleep(rng.random())

    async def _try(self, errand, hero_id):
        player, rng = self._player, self._player.rng
        gold = rng.randint(1, 600)
        with suppress(Refused):
            match errand:
                case "buy":
                    await player.send(BuyTrait(rng.choice([*self._site.contents[0].traits])))
                case "refund":
                    await player.send(RefundTraits())
                case "grant":
                    await player.staff.correct(village, player.id, GrantGold(gold))
                    self.given += gold
                case "take back":
                    await player.staff.correct(village, player.id, TakeBackGold(gold))
                    self.given -= gold
                case "mail":
                    expiry = rng.choice((None, to_datetime(self._site.now_ms() + 3000)))
                    mail = SendMail("Sorry", gold, rng.choice((0, 40)), expiry)
                    await player.staff.correct(village, player.id, mail)
                case "rewind":
                    back = GoBack(rng.randint(1, 3))
                    done = await player.staff.correct(village, player.id, back)
                    if done["sentences"]:
                        self.rewinds.append((done["version"], back.to_version))
                case "claim" if self.view["mail"]:
                    mail = self.view["mail"][0]
                    await player.send(ClaimMail(mail["id"], hero_id))
                    self.claimed[mail["id"]] += 1
                    self.given += mail["gold"]
                    player.granted_xp[hero_id] += mail["xp"]


def gold_paid_is_gold_earned(site, history):
    owed = Counter(
        (send.stream, send.letter.match_id, send.letter.gold)
        for stream, commits in history.commits.items()
        for commit, state in zip(commits, history.versions[stream][1:], strict=True)
        for send in history.app.react(state, commit, site.contents[0])
        if isinstance(send.letter, PayGold)
    )
    earned = history.events(GoldEarned)
    paid = Counter((village.stream(id), event.match_id, event.gold) for id, event in earned)
    if owed != paid:
        yield f"gold earned but not paid: {owed - paid}; paid but not earned: {paid - owed}"


def nobody_is_in_debt_and_refunds_are_what_was_paid(_site, history):
    for id in history.states(village):
        stream, spent = village.stream(id), 0
        if any(state.gold < 0 for state in history.versions[stream][1:]):
            yield f"{stream} was in debt"
        for commit in history.commits[stream]:
            for event in commit.events:
                if isinstance(event, TraitBought):
                    spent += event.price
                elif isinstance(event, VillageRewound):
                    spent = history.versions[stream][commit.version].spent
                elif isinstance(event, TraitsRefunded):
                    if event.gold != spent:
                        yield f"{stream} paid {spent} for its traits, and got {event.gold} back"
                    spent = 0


def the_ledger_sums_to_each_players_gold(_site, history):
    rows = history.sql("SELECT player_id, sum(amount) AS gold FROM gold_ledger GROUP BY 1")
    summed = Counter({row["player_id"]: row["gold"] for row in rows})
    held = Counter({id: state.gold for id, state in history.states(village).items()})
    if summed != held:
        yield f"the ledger gives {summed}, and the villages hold {held}"


def gold_is_what_was_earned_and_given(site, history):
    for player in site.players:
        books, state = player.villager, history.states(village).get(player.id, village.initial())
        stream = village.stream(player.id)
        earned = sum(event.gold for id, event in history.events(GoldEarned) if id == player.id)
        worth = [one and one.gold + one.spent for one in history.versions.get(stream, ())]
        rewound = sum(worth[to] - worth[start] for start, to in books.rewinds)
        if state.gold + state.spent != earned + books.given + rewound:
            yield f"{player.id} earned {earned} gold and was given {books.given}, but has {state}"
        if any(times > 1 for times in books.claimed.values()):
            yield f"{player.id} claimed mail twice: {books.claimed}"
