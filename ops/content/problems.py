"""What is wrong with content, and where."""

from collections.abc import Sequence

from events.base import Value
from ops.command_line.terminal import Failure


class Finding(Value, frozen=True):
    file: str
    message: str
    row: int | None = None
    column: str | None = None
    key: str | None = None
    """The dotted path in a TOML file. Items of a list count from 1."""

    def __str__(self) -> str:
        parts = (("row", self.row), ("column", self.column), ("key", self.key))
        place = "".join(f", {word} {value}" for word, value in parts if value)
        return f"{self.file}{place}: {self.message}"


class BadContent(Failure):
    """Holds every problem that was found, so that one round of edits can mend them all."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        count = "1 problem" if len(findings) == 1 else f"{len(findings)} problems"
        super().__init__("\n  ".join([f"the content has {count}:", *map(str, findings)]))
        self.findings = tuple(findings)
