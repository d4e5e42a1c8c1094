"""`pytest --conform`. Every pytest run loads this file, so it imports nothing until asked."""

from pathlib import Path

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


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py in a port's folder is a stranger's code, and must not run on the host."""
    given = early_config.known_args_namespace
    paths = given.file_or_dir or ["."]
    if given.conform and any("implementations" in Path(p).resolve().parts for p in paths):
        given.noconftest = True


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("conform"):
        try:
            from harness.plugin.items import Conformance
        except ModuleNotFoundError as error:
            raise pytest.UsageError(
                f"--conform cannot load ({error}): does this project have its own `harness`?\n"
                "hint: Call `pytest`, not `python -m pytest`, with --noconftest; or `conform run`."
            ) from None
        config.pluginmanager.register(Conformance(config))
