"""Guilds, beside the built-in game: `sagwan serve --app guilds:app`."""

import sagwan.game
from guilds.features import guild, membership
from sagwan import App

app = App(*sagwan.game.FEATURES, guild, membership)
