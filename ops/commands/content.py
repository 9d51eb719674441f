"""`sagwan content`: the designer's tools."""

from pathlib import Path
from typing import Annotated

import typer

from ops.command_line.terminal import Failure, Json, err, out, print_json

app = typer.Typer()
content = typer.Typer(help="Rebalance the game without code.", no_args_is_help=True)
app.add_typer(content, name="content")

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder of content files.")]


@content.command()
def export(folder: Folder, as_json: Json = False) -> None:
    """Write the built-in content for editing. A file that is there already is never replaced."""
    from ops.content.export import export

    kept = []
    for file, status in export(folder):
        if as_json:
            print_json({"file": file, "status": status})
        else:
            out.print(f"{status:<10}{folder / file}", soft_wrap=True)
        if status == "kept":
            kept.append(file)
    if kept:
        raise Failure(
            f"kept your {', '.join(kept)}, since exporting would undo edits. "
            "To get a built-in file back, move yours away and export again."
        )
    if not as_json:
        out.print(f"Edit the files, then run: sagwan content check {folder}", soft_wrap=True)


@content.command()
def check(folder: Folder, as_json: Json = False) -> None:
    """Validate a folder of content, and list every problem with its file, row and column."""
    from ops.content import BadContent, builtin, load
    from ops.content.loader import guessed_encodings

    try:
        loaded = load(folder)
    except BadContent as error:
        if not as_json:
            raise
        for finding in error.findings:
            print_json(finding)
        raise typer.Exit(1) from error
    for file, encoding in guessed_encodings(folder).items():
        guess = f"Read {file} as {encoding}. If that is wrong, save it as UTF-8 with a BOM."
        err.print(guess, style="yellow", soft_wrap=True)
    changed = [
        name
        for name in loaded.__struct_fields__
        if name != "version" and getattr(loaded, name) != getattr(builtin(), name)
    ]
    if as_json:
        print_json({"version": loaded.version, "changed": changed})
        return
    out.print(f"No problems. Content version {loaded.version}.", style="green")
    if changed:
        out.print(f"Differs from the built-in content in: {', '.join(changed)}.", soft_wrap=True)
