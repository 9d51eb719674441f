"""Why a form was refused, in words for staff, and how that gets back to the form's page."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import msgspec
from aiohttp import web

from events.base import Value
from gateway.http import Refused
from gateway.inbound import bad_message
from ops.staff.retelling import Say, retold
from rules.refusal import Refusal
from rules.text import Phrase

COOKIE = "sagwan_problem"
MAX_TEXT = 300
"""Two such texts fit a cookie, in any script."""

_NEEDED = Phrase("Please fill this in.")
_UNUSABLE = Phrase("This value cannot be used here.")
_NOT_UNDERSTOOD = Phrase("The form was not understood. Please check it, and try again.")
_FOR_STAFF = {
    "Expected `{_}` >= {limit:n}{_}": Phrase("Enter {limit} or more."),
    "Expected `{_}` <= {limit:n}{_}": Phrase("Enter {limit} or less."),
    "Expected `{_}` > {limit:n}{_}": Phrase("Enter more than {limit}."),
    "Expected `{_}` < {limit:n}{_}": Phrase("Enter less than {limit}."),
    "Expected `str` of length >= {limit:n}{_}": Phrase("Too short: the least is {limit}."),
    "Expected `{_}` of length <= {limit:n}{_}": Phrase("Too long: the most is {limit}."),
    "Expected `str` that is not blank{_}": Phrase("Enter visible text, with no control codes."),
    "Expected `int{_}`, got{_}": Phrase("Enter a whole number."),
    "Expected `float{_}`, got{_}": Phrase("Enter a number."),
    "Invalid enum value{_}": Phrase("Choose one from the list."),
    "Invalid RFC3339 encoded date{_}": Phrase("Enter a date such as 2026-03-04."),
    "{_} is not valid number": Phrase("Enter a number."),
    "{_} is not valid json": Phrase('Enter JSON, such as ["a", "b"].'),
}
"""By the message that a caller of the API gets."""


class Invalid(Refused):
    """A refusal that is shown beside one field. With `choices`, the field offers those."""

    def __init__(self, field: str, reason: Refusal, choices: tuple[str, ...] = ()) -> None:
        super().__init__(reason)
        self.field, self.choices = field, choices


@contextmanager
def about(field: str) -> Iterator[None]:
    """What is refused within is shown beside this field."""
    try:
        yield
    except Refused as refused:
        raise Invalid(field, refused.reason) from None


class Problem(Value, frozen=True):
    message: str
    field: str = ""
    choices: tuple[str, ...] = ()
    detail: str = ""
    """The message for programmers, if there is nothing as exact for staff."""


def problem_of(error: Exception, reason: Refusal, typed: Mapping[str, object], say: Say) -> Problem:
    field, choices = (error.field, error.choices) if isinstance(error, Invalid) else ("", ())
    if reason.phrase != bad_message("").phrase:
        return Problem(say(reason), field, choices)
    detail = str(dict(reason.values)["detail"])
    named = [name for name in re.findall(r"[`'](\w+)", detail) if name in typed]
    if not (field := field or "".join(named[-1:])):
        return Problem(say(_NOT_UNDERSTOOD), detail=detail)
    if not str(typed.get(field, "")).strip():
        return Problem(say(_NEEDED), field)
    if (sentence := retold(detail, _FOR_STAFF, say)) != detail:
        return Problem(sentence, field)
    return Problem(say(_UNUSABLE), field, detail=detail)


def leave(response: web.StreamResponse, problem: Problem) -> None:
    """For the next page to show. A cookie reaches it on whichever node it is made."""
    short = Problem(
        problem.message[:MAX_TEXT], problem.field, problem.choices, problem.detail[:MAX_TEXT]
    )
    packed = urlsafe_b64encode(msgspec.json.encode(short)).decode()
    response.set_cookie(COOKIE, packed, path="/console", max_age=60, httponly=True, samesite="Lax")


def left_for(request: web.Request) -> Problem | None:
    with suppress(KeyError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode(urlsafe_b64decode(request.cookies[COOKIE]), type=Problem)
    return None
