"""The game: `sagwan serve --app game:app`. Add `*sagwan.game.FEATURES` for heroes and matches."""

from game.wallet import wallet
from sagwan import App

app = App(wallet)
