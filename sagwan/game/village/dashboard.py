"""Where gold comes from, and where it goes."""

from datetime import UTC, date, datetime, timedelta

from aiohttp import web

from sagwan import Phrase, Value
from sagwan.game.village.gold import MODE_NAMES
from sagwan.game.village.traits import name_of
from sagwan.staff import Asked, Bar, Call, Routes, Tab, Visit, answers, freshness_of

USUAL_DAYS, MOST_DAYS = 30, 366

REASONS = {
    "grant": Phrase("Granted by support"),
    "mail": Phrase("Mail"),
    "refund": Phrase("Refunded traits"),
    "restore": Phrase("Repairs"),
    "rewind": Phrase("Rewinds"),
    "take_back": Phrase("Taken back by support"),
}

routes = Routes()


class Period(Value):
    """In UTC. By default it ends today, and it is cut to its last `MOST_DAYS`."""

    since: date | None = None
    until: date | None = None

    def days(self, call: Call) -> list[str]:
        last = self.until or datetime.fromtimestamp(call.world.now_ms() / 1000, UTC).date()
        count = (last - self.since).days + 1 if self.since else USUAL_DAYS
        count = max(1, min(count, MOST_DAYS, last.toordinal()))
        return [str(last - timedelta(back)) for back in reversed(range(count))]


@routes.get("/v1/staff/gold", role="analyst", query=Period, reply=dict[str, Asked])
async def figures(call: Call, period: Period) -> dict[str, Asked]:
    """Give the gold dashboard's SQL and rows."""
    days = period.days(call)
    ledger = f"gold_ledger\nWHERE at >= '{days[0]}' AND at < '{days[-1]}T24'"
    total = "CAST(sum({}) AS BIGINT)".format
    gained, spent = (total(f"CASE WHEN {x} > 0 THEN {x} ELSE 0 END") for x in ("amount", "-amount"))
    questions = {
        "days": f"SELECT substr(at, 1, 10) AS day, {gained} AS gained, {spent} AS spent\n"
        f"FROM {ledger}\nGROUP BY 1 ORDER BY 1",
        "sources": f"SELECT reason, mode, {total('amount')} AS gold, count(*) AS entries\n"
        f"FROM {ledger} AND amount > 0\nGROUP BY 1, 2 ORDER BY 3 DESC, 1, 2",
        "sinks": f"SELECT reason, trait, {total('-amount')} AS gold, count(*) AS entries\n"
        f"FROM {ledger} AND amount < 0\nGROUP BY 1, 2 ORDER BY 3 DESC, 1, 2",
        "difficulties": f"SELECT mode, difficulty, {total('amount')} AS gold, count(*) AS entries\n"
        f"FROM {ledger} AND reason = 'match'\nGROUP BY 1, 2 ORDER BY 1, 2",
    }
    return await answers(call, questions, by_index=True)


@routes.get("/console/gold", role="analyst", query=Period, tab=Tab(22, "Gold", "골드"))
async def page(visit: Visit, period: Period) -> web.Response:
    asked, words, days = await figures(visit, period), visit.words, period.days(visit)
    by_day = {day: (gained, spent) for day, gained, spent in asked["days"].rows}

    def daily(column: int) -> list[Bar]:
        gold = (by_day.get(day, (0, 0))[column] for day in days)
        return [Bar(day, [one], note=f"{one:,}") for day, one in zip(days, gold, strict=True)]

    def label(reason: str, detail: str) -> str:
        if reason == "trait":
            return name_of(detail, words)
        return words.say(MODE_NAMES[detail] if reason == "match" else REASONS[reason])

    def shares(name: str) -> list[Bar]:
        rows = asked[name].rows
        whole = sum(gold for _, _, gold, _ in rows)
        return [
            Bar(label(reason, detail), [gold], f"{gold / whole:.0%}", f"{gold:,}")
            for reason, detail, gold, _ in rows
        ]

    averages = [
        Bar(f"{words.say(MODE_NAMES[mode])} {number}", [gold / n], f"{gold / n:,.0f}", f"{n:,}")
        for mode, number, gold, n in asked["difficulties"].rows
    ]
    return visit.render(
        "sagwan/gold.html",
        asked=asked,
        days=days,
        gained=daily(0),
        spent=daily(1),
        sources=shares("sources"),
        sinks=shares("sinks"),
        averages=averages,
        freshness=await freshness_of(visit),
    )
