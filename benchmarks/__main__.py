"""`make bench`, or `make bench ARGS="commands rooms"` for some parts. It needs Linux."""

import argparse

from benchmarks import (
    appends,
    archive,
    cluster,
    memory,
    postgres,
    release,
    rooms,
    sockets,
    store,
    wire,
)
from benchmarks.baseline import RELEASED
from benchmarks.harness import SERVER_CORE, on_core, stores
from ops.serving import logs

PARTS = {
    "commands": store.commands,
    "replay": store.replays,
    "appends": appends.appends,
    "sockets": sockets.sockets,
    "matches": release.matches,
    "crowds": release.crowds,
    "growth": store.growth,
    "rooms": rooms.capacity,
    "sizes": rooms.sizes,
    "wire": wire.wire,
    "archives": archive.sizes,
    "archiving": archive.beside_play,
    "memory": memory.memory,
    "cluster": cluster.cluster,
    "postgres": postgres.costs,
    "soak": memory.soak,
}

parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
parser.add_argument("parts", nargs="*", help=" ".join(PARTS))
parser.add_argument("--baseline", default=RELEASED, metavar="COMMIT", help="by default the release")
options = parser.parse_args()
chosen = options.parts or [name for name in PARTS if name != "soak"]
if not set(chosen) <= set(PARTS):
    parser.error(f"the parts are: {' '.join(PARTS)}")
logs.configure("error")
with stores(options.baseline) as fresh, on_core(SERVER_CORE):
    for name in chosen:
        for line in PARTS[name](fresh):
            print(line, flush=True)
