"""Publishing content, and a small app whose only table loads at once."""

from base64 import b64encode
from pathlib import Path

from ops.content.uploads import files_in
from sagwan import App, Command, Event, Feature, Value
from tests.sagwan.shop import Prices, check
from tests.support.wire import ADMIN_TOKEN


class Basket(Value):
    paid: int = 0


class BasketView(Value):
    paid: int
    sword_costs: int


class BuySword(Command):
    pass


class Paid(Event):
    gold: int


basket = Feature("basket", state=Basket, owner="player")
basket.content(Prices, Path(__file__).parents[1] / "sagwan" / "tables", check=check)
basket.catalog(Prices)(lambda content: Prices(content.prices))
basket.command(BuySword)(lambda state, _, context: [Paid(context.content.prices["sword"].gold)])
basket.event(Paid)(lambda state, event: Basket(event.gold))
basket.view(BasketView)(
    lambda state, context: BasketView(state.paid, context.content.prices["sword"].gold)
)
basket.mode("market", Basket, max_players=1).view(BasketView)(
    lambda _, context: BasketView(0, context.content.prices["sword"].gold)
)
app = App(basket)


def prices(sword):
    """By default a sword costs 30."""
    return {"prices.csv": f"id,gold\nsword,{sword}\nshield,20\n".encode()}


def price_folder(parent, sword):
    folder = parent / f"sword-{sword}"
    folder.mkdir(exist_ok=True)
    (folder / "prices.csv").write_bytes(prices(sword)["prices.csv"])
    return folder


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


async def sword_at(site):
    return (await site.call("/v1/catalog"))[1]["prices"]["sword"]["gold"]


async def publish(site, files, name, token=ADMIN_TOKEN, **fields):
    """The reply, or the error. `files` are a folder, or bytes by name."""
    files = files_in(files) if isinstance(files, Path) else files
    encoded = {file: b64encode(data).decode() for file, data in files.items()}
    body = {"name": name, "files": encoded} | fields
    return (await site.call("/v1/staff/content/publish", body, token))[1]


async def roll_back(site, **fields):
    return (await site.call("/v1/staff/content/rollback", fields, ADMIN_TOKEN))[1]
