"""Who is asking, and what they may do."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["analyst", "support", "admin", "login"]
Need = Role | Literal["staff"]
"""What a route asks of its caller: one role, or with `staff` any but `login`."""


@dataclass(frozen=True)
class Staff:
    name: str
    """An account's name, `admin` for the admin token, or `os:USER` for the command line."""
    roles: frozenset[str]

    def may(self, need: Need) -> bool:
        if need == "staff":
            return self.roles != {"login"}
        return need in self.roles or "admin" in self.roles

    @property
    def caller(self) -> str:
        """As the log names them."""
        return f"staff:{self.name}"


ADMIN = Staff("admin", frozenset({"admin"}))
