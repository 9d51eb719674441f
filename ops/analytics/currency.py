"""How current the projections are, in words."""

from persistence.projector.status import MOST_COUNTED, Status


def describe(status: Status) -> str:
    sentences = []
    if status.behind:
        count = f"{status.behind:,}{' or more' if status.behind == MOST_COUNTED else ''}"
        sentences.append(
            f"Projections are current up to {status.complete_before}, and {count} "
            f"commit{'s' * (status.behind != 1)} behind the log."
        )
    if status.rebuilding:
        share = status.rebuilt / (status.to_rebuild or 1)
        sentences.append(f"A rebuild is {share:.0%} done, so a new table is still incomplete.")
    elif status.waiting:
        sentences.append("Some streams wait to be projected afresh.")
    sentences = sentences or ["Projections are up to date with the log."]
    if status.left_out:
        streams = "1 stream is" if status.left_out == 1 else f"{status.left_out:,} streams are"
        sentences.append(f"{streams} left out: see the table projection_problems.")
    return " ".join(sentences)
