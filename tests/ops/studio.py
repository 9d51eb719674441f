"""A studio's feature with corrections, sentences, a staff route and a page, beside `hill`."""

from pathlib import Path
from typing import Literal

from msgspec.structs import replace

import hill
from sagwan import App, Correction, Event, Feature, Name, Personal, Refusal, Restored, Value
from sagwan.staff import Routes, Tab, state_of


class Purse(Value):
    gold: int = 0
    motto: Personal = ""


purse = Feature("purse", state=Purse, owner="player")


class TopUp(Correction):
    gold: int
    source: Literal["outage", "gift"] = "gift"
    loud: bool = False
    tags: tuple[str, ...] = ()


class SetMotto(Correction):
    motto: Name


class GoldGranted(Event):
    gold: int


class MottoChanged(Event):
    motto: Personal


purse.event(GoldGranted)(lambda state, event: replace(state, gold=state.gold + event.gold))
purse.event(MottoChanged, "Motto: {motto}", "좌우명: {motto}")(
    lambda state, event: replace(state, motto=event.motto)
)
purse.sentence(GoldGranted)(lambda event, words: f"A {100 // event.gold}th of a hundred")
purse.correction(SetMotto)(lambda state, asked, context: [MottoChanged(asked.motto)])
purse.rewind(lambda state, earlier, context: [Restored.to(earlier)])


@purse.correction(TopUp)
def grant(state, asked, context):
    return Refusal("IN_DEBT") if state.gold + asked.gold < 0 else [GoldGranted(asked.gold)]


class Whose(Value):
    player: str


routes = Routes()
purse.routes(routes, templates=Path(__file__).with_name("studio_templates"))


@routes.get("/v1/staff/gold", role="support", query=Whose, reply=int)
async def gold(call, whose):
    return (await call.database.read(state_of, purse.stream(whose.player))).state.gold


@routes.get("/console/purses", role="support", tab=Tab(15, "Purses", "지갑"))
async def page(visit):
    player = visit.request.query.get("player")
    return visit.render("purses.html", gold=await gold(visit, Whose(player)) if player else 0)


app = App(hill.hill, purse)
