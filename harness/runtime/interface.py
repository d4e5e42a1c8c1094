"""What the host and a container engine each provide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from harness.model import OUTPUT_LIMIT, Input, Outcome, Stage, Target
from harness.support.cache import Blob


@dataclass(frozen=True)
class Options:
    workers: int = 1
    timeout: float | None = None
    """Overrides every port's own."""
    reuse: bool = True
    """Whether stored outcomes may stand in for running."""
    max_faults: int = 1000
    """How many rows of a batch may crash before the rest is given up."""

    def time_limit(self, target: Target, stage: Stage) -> float:
        case = self.timeout or target.spec.timeout
        if stage is Stage.RUN:
            return case
        return 60 if stage is Stage.TOOLCHAIN else target.spec.build_timeout or max(30, 5 * case)


@dataclass(frozen=True)
class Command:
    text: str
    stage: Stage
    seconds: float
    env: Mapping[str, str] = field(default_factory=dict)
    stdin: str = "/dev/null"
    output_limit: int = OUTPUT_LIMIT
    lines: int = 0
    """Each of this many lines of output starts the clock again."""


class CannotRunError(Exception):
    """The toolchain, the build or the set-up failed, so none of the problem's cases can run."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def lacks_package(name: str) -> str:
    """Returns the detail of an image's outcome, if apt does not know a package of it."""
    return f"could not be built, as apt finds no package '{name}'"


class CannotCollectError(Exception):
    """The files in a sandbox could not all be listed or read. The message says why."""


class Entry(NamedTuple):
    """A file, a link or a special file."""

    kind: int
    """One of the `S_IF` constants of `stat`."""
    size: int
    written: str | None = None
    """When it was last written. It starts with the year, and the rest is the sandbox's own."""


class Files(Protocol):
    """The files in a sandbox, by their paths from `tmp`. No link is ever followed."""

    def entries(self) -> dict[str, Entry]:
        """Lists all but folders, in `work` and in `case*`, and makes them readable."""

    def checksums(self, entries: Mapping[str, Entry]) -> dict[str, str]:
        """Gives the SHA-256 of each file, and for a link one of the path that it holds."""

    def read(self, entries: Mapping[str, Entry]) -> dict[str, bytes]: ...


class Sandbox(Protocol):
    """A place for one target's commands. Archives hold `tmp/`, and commands run in `tmp/work`."""

    tmp: str
    files: Files

    def clear(self) -> None:
        """Makes it as good as new."""

    def unpack(self, archive: Blob) -> None: ...

    def fetch_dependencies(self, command: Command) -> Outcome:
        """Puts in place what that command fetches, running it only if the image has not."""

    def save(self) -> Blob: ...

    def execute(self, command: Command) -> Outcome:
        """Kills what the command leaves running, unless it is a set-up."""

    def deliver(self, given: Input) -> bytes | None:
        """Puts the input in `tmp`, and describes all else that a case could have changed."""

    def execute_all(
        self, runs: Sequence[tuple[Input, Command]], traces: bytes, check_inputs: bool
    ) -> list[Outcome] | None:
        """Delivers and executes as many of the first as it can at once, which may be none.

        None unless the sandbox had those traces before, and at every moment after. With
        `check_inputs`, also None if a run changed its input.
        """

    def has_daemons(self) -> bool: ...

    def check_toolchain(self, version: Outcome | None) -> None:
        """Raises CannotRunError if the target cannot run here."""

    def close(self) -> None: ...


class Runtime(Protocol):
    name: str
    sandboxed: bool
    workers: int
    """How many programs to run at once."""

    def prepare(self, targets: Sequence[Target]) -> None:
        """Does what these targets have in common, before any of them runs."""

    def excludes(self, target: Target) -> bool:
        """Whether the target's own settings say that it is not for this machine."""

    def image(self, target: Target) -> str | None:
        """Stands for all of the toolchain, if that is known. Without it, nothing is cached."""

    def sandbox(self, target: Target) -> Sandbox: ...

    def close(self) -> None:
        """Ends whatever is still running, at once."""
