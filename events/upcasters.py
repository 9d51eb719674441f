"""How events stored by earlier releases become today's.

An upcaster takes the JSON object of one version of an event and returns that of the next. It is
listed under the stored name and the version that it reads, and is never changed or removed:

    UPCASTERS = {("XpGained", 1): lambda old: old | {"source": "match"}}
"""

from collections.abc import Callable, Mapping
from typing import Any

Upcaster = Callable[[dict[str, Any]], dict[str, Any]]

UPCASTERS: Mapping[tuple[str, int], Upcaster] = {}
