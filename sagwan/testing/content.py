"""The content that a test plays with."""

from os import PathLike
from typing import Any

from ops.content.loader import builtin, load
from rules.features.app import App


def content_of(app: App, content: Any) -> Any:
    """None stands for the features' own files, and a path for a designer's folder."""
    if content is None:
        return builtin(app)
    return load(content, app) if isinstance(content, str | PathLike) else content
