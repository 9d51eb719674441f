"""Prints a compression dictionary for `persistence.streams.packing`, made from bots' matches."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.rooms import play_virtually
from events.base import name_of
from events.streams import kind_of
from ops.game.simulation.stage import Plan
from ops.serving import logs
from sagwan import game

SIZE = 7000
"""With a tick's own bytes, it must fit in deflate's 8 KiB window."""

PLANS = [
    Plan("arena", ("berserker", "ranger", "knight", "healer"), 15, "skilled", 1, 150),
    Plan("boss", ("warrior", "sniper", "paladin", "archmage"), 15, "skilled", 1, 150),
    Plan("survivor", ("mage",), 15, "skilled", 1, 200),
]

logs.configure("error")
with tempfile.TemporaryDirectory() as folder:
    matches = play_virtually(str(Path(folder) / "throwaway.db"), PLANS)

# One example of each form that an event takes: its type, its fields, and what caused it.
counts: Counter[object] = Counter()
examples = {}
for commit in (c for match in matches for c in match.commits if kind_of(c.stream) != "hero"):
    for event in commit.events:
        text = game.app.codec.encode([event])[1:-1]
        form = (name_of(event), text.count(b'":'), getattr(event, "cause", None))
        counts[form] += 1
        examples[form] = text

# The commonest come last, where a reference to them is shortest.
forms = [form for form, _ in reversed(counts.most_common())]
sys.stdout.buffer.write(b",".join(examples[form] for form in forms)[-SIZE:] + b"][")
