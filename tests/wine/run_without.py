"""Runs a unittest script without some of its cases. usage: run_without.py CLASS.CASE:... SCRIPT ARGUMENT..."""

import runpy
import sys
import unittest
from fnmatch import fnmatchcase
from pathlib import Path

left_out = set(sys.argv[1].split(":"))
met = set()
all_cases = unittest.defaultTestLoader.getTestCaseNames


def remaining_cases(test_class):
    cases = {f"{test_class.__name__}.{case}": case for case in all_cases(test_class)}
    matches = {name: {pattern for pattern in left_out if fnmatchcase(name, pattern)} for name in cases}
    met.update(*matches.values())
    return [case for name, case in cases.items() if not matches[name]]


unittest.defaultTestLoader.getTestCaseNames = remaining_cases
del sys.argv[:2]
sys.path[0] = str(Path(sys.argv[0]).parent)
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
except SystemExit as end:
    sys.exit(end.code or (f"No such cases to leave out: {sorted(left_out - met)}" if left_out - met else 0))
