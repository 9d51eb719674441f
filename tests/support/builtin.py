"""Short names for the parts of the built-in game's app."""

from sagwan.game import app

CODEC, MODELS, ROOM = app.codec, app.models, app.rooms.model
model_of, partition_of = app.model_of, app.partition_of
fold_room, decide_room = app.rooms.fold, app.rooms.decide
