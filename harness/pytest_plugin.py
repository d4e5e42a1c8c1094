"""`pytest --conform`. Every pytest run loads this file, so it imports nothing until asked."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("conform")
    group.addoption("--conform", action="store_true", help="run one test for each port and case")
    group.addoption("--conform-suite", metavar="DIR", help="the suite (default: the nearest)")
    group.addoption(
        "--conform-runtime",
        choices=("docker", "host", "auto"),
        default="docker",
        help="where programs run (default: docker)",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("conform"):
        from harness.pytest_items import Conformance

        config.pluginmanager.register(Conformance(config))
