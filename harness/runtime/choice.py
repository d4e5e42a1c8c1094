"""Opens the runtime that a call asks for."""

from harness.errors import NoEngineError
from harness.runtime.host import HostRuntime
from harness.runtime.interface import Options, Progress, Runtime
from harness.runtime.store import Store

RUNTIMES = ("docker", "host", "auto")


def open_runtime(kind: str, options: Options, store: Store, progress: Progress) -> Runtime:
    if kind != "host":
        from harness.runtime.docker.runtime import DockerRuntime  # the SDK is slow to import

        try:
            return DockerRuntime(options, store, progress)
        except NoEngineError as error:
            if kind == "docker":
                raise
            progress.notice(f"Not using Docker: {error.message}")
    progress.notice("Running with this machine's own toolchains. Programs are not sandboxed.")
    return HostRuntime(options, progress)
