"""The ways in which a call ends without a result."""


class SagwanError(Exception):
    """Programs branch on `code`; `message` is for people."""

    def __init__(self, code: str, message: str, command_id: str | None = None) -> None:
        super().__init__(code, message, command_id)
        self.code = code
        self.message = message
        self.command_id = command_id

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class Refused(SagwanError):
    """The answer is no, and nothing has changed."""


class TimedOut(SagwanError):
    """No answer came in time, so the outcome is unknown.

    To learn it, call again with `id=error.command_id`: the command takes effect at most once.
    """


class Stopped(SagwanError):
    """The client has ended for good. The outcome of a command that was waiting is unknown.

    `code` is `CLOSED` after `close()`, or else the cause, such as `SESSION_REPLACED`.
    """


class BadReply(SagwanError):
    """The other end does not speak the protocol."""


class Busy(ConnectionError):
    """The server's answer is "not now", so the request is worth another attempt."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
