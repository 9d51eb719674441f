"""`sagwan new`."""

import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

from ops.command_line.terminal import Failure

TEMPLATE = Path(__file__).parents[1] / "new-project"

app = typer.Typer()


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a small working project, with one feature and its tests."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise Failure(f"{folder} is not empty; name a new or an empty folder")
        for source in TEMPLATE.rglob("*"):
            # Skip pip's .pyc files. Copy no permissions, since the template may be read-only.
            if source.is_file() and source.suffix != ".pyc":
                target = folder / source.relative_to(TEMPLATE)
                target.parent.mkdir(exist_ok=True)
                shutil.copyfile(source, target)
    except OSError as error:
        raise Failure(f"cannot write a project in {folder}: {error.strerror}") from None
    typer.echo("Wrote the project. Next:\n")
    typer.echo(f"  cd {shlex.quote(str(folder))}\n  pytest\n  sagwan serve --app game:app")
