import pytest

from harness.suite.loader import load_suite
from tests.support import ROOT


@pytest.fixture(scope="session")
def problems():
    return load_suite(ROOT).problems
