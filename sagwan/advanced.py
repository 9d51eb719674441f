"""What a feature subclasses to replace a part of the engine, as the built-in game does."""

from actors.feature import FeatureActor
from actors.runtime.host import Host
from gateway.stream_feed import StreamFeed
from ops.staff.correcting import Corrector
from persistence.streams.storage import Storage
from rules.features.model import Model
from rules.room.mode import Companion, Inputs, Mode

__all__ = [
    "Companion",
    "Corrector",
    "FeatureActor",
    "Host",
    "Inputs",
    "Mode",
    "Model",
    "Storage",
    "StreamFeed",
]
