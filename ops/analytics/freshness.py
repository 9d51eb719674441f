"""How current the projections are, in words."""

from collections.abc import Callable, Iterator
from functools import partial

from persistence.projector.status import MOST_COUNTED, Status
from rules.languages import BUILT_IN
from rules.text import Text, plural


def describe(status: Status) -> Text:
    return Text(
        *(" ".join(sentences(status, partial(BUILT_IN.translate, one))) for one in ("en", "ko"))
    )


def sentences(status: Status, say: Callable[..., str]) -> Iterator[str]:
    if status.behind:
        behind = plural(
            "Projections are current up to {time}, {count:,}{more} commit behind the log.",
            "Projections are current up to {time}, {count:,}{more} commits behind the log.",
        )
        more = "+" * (status.behind == MOST_COUNTED)
        yield say(behind, time=status.complete_before, count=status.behind, more=more)
    if status.rebuilding:
        share = status.rebuilt / (status.to_rebuild or 1)
        yield say("A rebuild is {share:.0%} done, so a new table may be incomplete.", share=share)
    elif status.waiting:
        yield say("Some streams wait to be projected afresh.")
    elif not status.behind:
        yield say("Projections are up to date with the log.")
    if status.left_out:
        left_out = plural(
            "{count:,} stream is left out: see the table projection_problems.",
            "{count:,} streams are left out: see the table projection_problems.",
        )
        yield say(left_out, count=status.left_out)
