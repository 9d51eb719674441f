"""`sagwan protocol`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def protocol(
    typescript: Annotated[
        bool, typer.Option("--typescript", help="Print TypeScript types instead.")
    ] = False,
) -> None:
    """Print the WebSocket protocol as JSON Schema, to generate a client's classes from."""
    from ops.protocol.schema import as_text, protocol_schema
    from ops.protocol.typescript import declarations

    schema = protocol_schema()
    typer.echo(declarations(schema) if typescript else as_text(schema), nl=False)
