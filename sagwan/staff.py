"""What a feature's staff routes, console pages and sentences import. See `docs/staff-api.md`."""

from gateway.http import Refused, unless_refused
from ops.analytics.queries import Asked, answers
from ops.console.charts import Bar
from ops.console.pages.analytics import freshness_of
from ops.console.problems import Invalid
from ops.console.visit import Visit, redirect
from ops.staff.calls import Call
from ops.staff.correcting import Reason, Ticket
from ops.staff.routing import Routes, Tab
from ops.staff.streams import state_of
from ops.staff.words import Words

__all__ = [
    "Asked",
    "Bar",
    "Call",
    "Invalid",
    "Reason",
    "Refused",
    "Routes",
    "Tab",
    "Ticket",
    "Visit",
    "Words",
    "answers",
    "freshness_of",
    "redirect",
    "state_of",
    "unless_refused",
]
