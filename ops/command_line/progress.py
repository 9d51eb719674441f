"""A progress bar for long commands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import Progress

from ops.command_line.terminal import err, out


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """It is drawn on standard error, only at a terminal, and leaves no trace."""
    with Progress(
        console=err, transient=True, disable=not err.is_terminal, redirect_stdout=out.is_terminal
    ) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
