"""The process's limit on open files. Each player holds one, and the usual limit is 1,024."""

import sys

MACOS_OPEN_MAX = 10_240
"""macOS reports no hard limit, and yet may refuse a soft one above this."""


def raise_limit() -> None:
    """Raises the soft limit to the hard one. Windows has no such limit."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft = max(soft, MACOS_OPEN_MAX) if hard == resource.RLIM_INFINITY else hard
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
