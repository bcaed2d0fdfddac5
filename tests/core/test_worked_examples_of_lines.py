"""The examples in the docstrings of the line and phrase stages are true."""

import doctest
from importlib import import_module
from pkgutil import iter_modules

import pytest

from motivic import lines, phrases

MODULES = ["motivic.trees"] + [
    module.name
    for package in (lines, phrases)
    for module in iter_modules(package.__path__, f"{package.__name__}.")
]


@pytest.mark.parametrize("name", [name for name in MODULES if ">>>" in import_module(name).__doc__])
def test_worked_example(name):
    result = doctest.testmod(import_module(name))
    assert result.attempted and not result.failed
