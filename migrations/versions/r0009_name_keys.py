"""Makes the search keys of names by Unicode's NFKC_Casefold."""

from alembic import op
from sqlalchemy import text

from persistence.accounts import name_keys

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    connection = op.get_bind()
    # Running nodes still write the old keys, so a server does this once the last of them has gone.
    if connection.scalar(text("SELECT 1 FROM nodes LIMIT 1")):
        return
    place = None
    while place := name_keys.renew(connection, place):
        pass
    name_keys.note_current(connection)
