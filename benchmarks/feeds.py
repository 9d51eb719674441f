"""What do the event feed and an export cost? CPU time, on a SQLite store of made-up matches."""

import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timeline import Forge
from persistence.db.database import Access, Database
from persistence.event_feed import pages
from persistence.event_feed.pages import Filter

COMMITS = 500_000
FILTERS = {
    "everything": Filter(),
    "one type": Filter(types=("XpGained",)),
    "one type and its kind": Filter(("hero",), ("XpGained",)),
}


def reading_s(database: Database, wanted: Filter) -> float:
    began, after, more = time.process_time(), None, True
    while more:
        with database.reading() as connection:
            page = pages.read(connection, after, wanted, 1000)
        after, more = page.next, page.more
    return time.process_time() - began


def main() -> None:
    with TemporaryDirectory() as folder, Database(f"{folder}/db", Access.WRITE) as database:
        Forge().fill(database, COMMITS)
        for name, wanted in FILTERS.items():
            print(f"Feed, {name}: {reading_s(database, wanted) / COMMITS * 1e6:.1f} µs a commit")
        export = [sys.executable, "-m", "ops", "export", Path(folder, "out"), "--db", database.name]
        subprocess.run(export, check=True, capture_output=True)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        cost = (used.ru_utime + used.ru_stime) / COMMITS * 1e6
        print(f"Export: {cost:.1f} µs a commit, {used.ru_maxrss / 1024:.0f} MB of memory on Linux")


if __name__ == "__main__":
    main()
