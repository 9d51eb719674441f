"""What a program can use of a class or a function. As a script, it describes another release."""

import inspect
import json
import re
import sys
from importlib import import_module

OURS = ("actors", "events", "gateway", "ops", "persistence", "rules", "sagwan")


def members(kind):
    """Its own and its inherited ones, also those that only an instance has."""
    found = set()
    for base in kind.__mro__:
        if base.__module__.startswith(OURS):
            found |= {*vars(base), *inspect.get_annotations(base)}
            if code := getattr(inspect.unwrap(vars(base).get("__init__")), "__code__", None):
                source = "" if code.co_filename.startswith("<") else inspect.getsource(code)
                found |= set(re.findall(r"\bself\.(\w+)", source))
    return {name for name in found if name[0] != "_"}


def parameters(thing):
    """Each as its name, its kind, and whether it is required. None if there are none to tell."""
    if not callable(thing) or not (inspect.isclass(thing) or inspect.isroutine(thing)):
        return None
    try:
        found = inspect.signature(thing).parameters.values()
    except ValueError:
        return None
    return [(one.name, one.kind, one.default is one.empty) for one in found]


def describe(paths):
    for path in paths:
        module, name = path.split(":")
        thing = getattr(import_module(module), name)
        if getattr(thing, "__module__", None) == module:
            yield path, parameters(thing)
            for member in members(thing) if inspect.isclass(thing) else ():
                yield f"{path}.{member}", parameters(getattr(thing, member, None))


if __name__ == "__main__":
    json.dump(dict(describe(sys.argv[1:])), sys.stdout)
