"""Programs that some tests need, and a developer's machine may lack."""

import os

import pytest

from ops.cluster.programs import NotInstalled


def missing(why):
    """CI skips nothing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


def installed(program):
    try:
        return program()
    except NotInstalled as error:
        return missing(str(error))
