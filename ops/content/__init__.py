"""Loads the game's content from files that designers edit."""

from ops.content.loader import builtin, load
from ops.content.problems import BadContent

__all__ = ["BadContent", "builtin", "load"]
