"""`sagwan content cards`."""

from pathlib import Path
from typing import Annotated

import typer

from ops.commands import content as engine

app = typer.Typer()
# A group of the same name hides the engine's, so it takes in the engine's commands.
content = typer.Typer(help=engine.content.info.help, no_args_is_help=True)
content.add_typer(engine.content)
app.add_typer(content, name="content")


@content.command()
def cards(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Without it, the built-in content.")
    ] = None,
) -> None:
    """Print the survivor cards as a reference in Markdown."""
    from ops.content import builtin, load
    from ops.game.card_reference import card_reference

    # As bytes, or a redirect on Windows would use a code page that may have no Hangul.
    typer.echo(card_reference(load(folder) if folder else builtin()).encode(), nl=False)
