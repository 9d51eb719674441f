"""`make bench`, or `make bench ARGS="commands rooms"` for some parts. It needs Linux."""

import sys

from benchmarks import appends, cluster, memory, postgres, rooms, sockets, store
from benchmarks.harness import SERVER_CORE, on_core, stores
from ops.serving import logs

PARTS = {
    "commands": store.commands,
    "replay": store.replays,
    "appends": appends.appends,
    "sockets": sockets.sockets,
    "growth": store.growth,
    "rooms": rooms.capacity,
    "sizes": rooms.sizes,
    "memory": memory.memory,
    "cluster": cluster.cluster,
    "projecting": cluster.projecting,
    "postgres": postgres.costs,
    "soak": memory.soak,
}

chosen = sys.argv[1:] or [name for name in PARTS if name != "soak"]
if not set(chosen) <= set(PARTS):
    sys.exit(f"The parts are: {' '.join(PARTS)}")
logs.configure("error")
with stores() as fresh, on_core(SERVER_CORE):
    for name in chosen:
        for line in PARTS[name](fresh):
            print(line, flush=True)
