"""Runs the command line in this process."""

import json
import sys
from dataclasses import dataclass

import pytest

from ops.cli import main


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run(capsys, monkeypatch, *arguments):
    capsys.readouterr()
    monkeypatch.setattr(sys, "argv", ["sagwan", *map(str, arguments)])
    with pytest.raises(SystemExit) as ended:
        main()
    return Run(ended.value.code, *capsys.readouterr())
