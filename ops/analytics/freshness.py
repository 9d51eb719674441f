"""How current the projections are, in words."""

from collections.abc import Iterator

from persistence.projector.status import MOST_COUNTED, Status
from rules.text import Text


def describe(status: Status) -> Text:
    en, ko = zip(*_sentences(status), strict=True)
    return Text(" ".join(en), " ".join(ko))


def _sentences(status: Status) -> Iterator[tuple[str, str]]:
    if status.behind:
        count = f"{status.behind:,}{'+' * (status.behind == MOST_COUNTED)}"
        yield (
            f"Projections are current up to {status.complete_before}, "
            f"{count} commit{'s' * (status.behind != 1)} behind the log.",
            f"프로젝션은 {status.complete_before} 기준이며, 커밋 {count}개가 반영 대기 중입니다.",
        )
    if status.rebuilding:
        share = status.rebuilt / (status.to_rebuild or 1)
        yield (
            f"A rebuild is {share:.0%} done, so a new table may be incomplete.",
            f"재구축이 {share:.0%} 진행되어, 새 테이블은 아직 불완전할 수 있습니다.",
        )
    elif status.waiting:
        yield "Some streams wait to be projected afresh.", "다시 집계할 스트림이 남아 있습니다."
    elif not status.behind:
        yield "Projections are up to date with the log.", "프로젝션이 최신 상태입니다."
    if status.left_out:
        streams = "1 stream is" if status.left_out == 1 else f"{status.left_out:,} streams are"
        yield (
            f"{streams} left out: see the table projection_problems.",
            f"스트림 {status.left_out:,}개가 빠져 있습니다. projection_problems 테이블을 보세요.",
        )
