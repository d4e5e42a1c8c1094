import pytest

from harness.suite.loader import load_problems
from tests.support import ROOT


@pytest.fixture(scope="session")
def problems():
    return load_problems(ROOT)
