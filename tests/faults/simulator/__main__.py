"""`make faults`: runs many seeds, and says what they went through."""

import gc
import time
from collections import Counter
from typing import Annotated

import typer

from ops.command_line.progress import progress_bar
from sagwan.game import app
from sagwan.testing.simulator.store import scratch_disk
from tests.faults.simulator.run import simulate


def main(
    seeds: int = 1000,
    first: int = 1,
    nodes: int = 1,
    log: Annotated[bool, typer.Option("--log", help="Show the servers' logs and frames.")] = False,
):
    """Plays under faults from each seed, and checks that nothing was lost or repeated."""
    counts, failed, began_at = Counter(), [], time.process_time()
    with scratch_disk(app) as disk, progress_bar("Simulating") as progress:
        gc.freeze()  # Or every collection walks through all that was imported.
        gc.set_threshold(50_000)
        for done, seed in enumerate(range(first, first + seeds), 1):
            report = simulate(disk, seed, nodes, log=log)
            counts += report.counts
            if report.problems:
                failed.append(seed)
                print(report, flush=True)
            progress(done, seeds)
    for name, count in sorted(counts.items()):
        print(f"{count:>10,}  {name}")
    took_s = time.process_time() - began_at
    print(f"{seeds:,} seeds in {took_s:.0f} s of CPU. Failed: {failed or 'none'}.")
    print(f"The last seed's fingerprint is {report.fingerprint[:16]}.")
    raise typer.Exit(1 if failed else 0)


typer.run(main)
