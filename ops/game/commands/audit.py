"""`sagwan audit`."""

from typing import Annotated

import typer

from ops.command_line.options import DEFAULT_DB, Db, Json
from ops.command_line.terminal import Failure, out, print_results

app = typer.Typer()


@app.command()
def audit(
    match: Annotated[str, typer.Argument(metavar="MATCH", help="The id of a boss match.")],
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Check a recorded boss fight against the twelve principles. Exits 1 if it was unfair."""
    from ops.command_line.lookup import reading
    from ops.game.audit import audit_match, report

    with reading(db) as connection:
        verdicts = audit_match(connection, match.strip().removeprefix("boss-"))
    print_results(as_json, verdicts, report(verdicts))
    if broken := [str(verdict.principle) for verdict in verdicts if not verdict.fair]:
        which = "principle" if len(broken) == 1 else "principles"
        raise Failure(f"the fight was unfair: it broke {which} {', '.join(broken)}")
    if not as_json:
        out.print("The fight kept all twelve principles.")
