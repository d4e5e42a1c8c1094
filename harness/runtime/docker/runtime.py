"""A container engine as a runtime."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from harness.model import Outcome, Progress, Stage, Target
from harness.runtime.docker import blame, limits, owners
from harness.runtime.docker.engine import connect, engine_faults
from harness.runtime.docker.images import Images
from harness.runtime.docker.pool import ContainerPool
from harness.runtime.docker.sandbox import DockerSandbox
from harness.runtime.interface import CannotRunError, Command
from harness.support.errors import EngineError
from harness.support.text import count


class DockerRuntime:
    name, sandboxed = "docker", True

    def __init__(self, workers: int, progress: Progress) -> None:
        self._api = connect(connections=4 * workers + 4)
        self._images, self._pool = Images(self._api, progress), ContainerPool(self._api, progress)
        self._found: dict[Target, str | Outcome | None] = {}
        """Each target's image, or how making it failed."""
        self._locks: defaultdict[Target, threading.Lock] = defaultdict(threading.Lock)
        self._runnable: set[str] = set()
        engine = self._api.engine
        self.workers = limits.fitting_jobs(engine, workers)
        if self.workers < workers:
            room = f"{count(engine.cores, 'core')} and {engine.memory / 2**30:.1f} GiB"
            progress.notice(f"Running {count(self.workers, 'job')} at once: the engine has {room}.")

    @engine_faults()
    def prepare(self, targets: Sequence[Target]) -> None:
        owners.remove_orphans(self._api)
        for target in filter(self.excludes, targets):
            needed = " or ".join(target.spec.architectures or ())
            reason = f"needs {needed}, and the engine is {self._api.engine.architecture}"
            self._found[target] = blame.not_run(reason)
        names = {t: self._images.name(t.toolchain) for t in targets if not self.excludes(t)}
        images = {name: self._images.find(name) for name in set(names.values())}
        self._found |= {target: images[name] for target, name in names.items()}

    def excludes(self, target: Target) -> bool:
        allowed = target.spec.architectures
        return allowed is not None and self._api.engine.architecture not in allowed

    def image(self, target: Target) -> str | None:
        """With the kind of engine, since a pass where no limit holds says nothing of another."""
        found, engine = self._found[target], self._api.engine
        kind = engine.is_podman, engine.is_rootless, engine.cgroup_version
        return f"{found} {kind}" if isinstance(found, str) else None

    def sandbox(self, target: Target) -> DockerSandbox:
        return DockerSandbox(self._pool, target.spec, partial(self._ensure, target))

    def close(self) -> None:
        self._pool.close()
        self._api.close()

    def _ensure(self, target: Target) -> str:
        with self._locks[target]:
            found = self._found[target] or self._images.ensure(target.toolchain, target.name)
            if isinstance(found, str) and found not in self._runnable:
                found = self._refusal(found, target) or found
            self._found[target] = found
        if isinstance(found, Outcome):
            raise CannotRunError(found)
        self._runnable.add(found)
        return found

    def _refusal(self, image: str, target: Target) -> Outcome | None:
        """An image for another processor runs only where the engine emulates that one."""
        made_for, own = (
            self._api.inspect_image(image)["Architecture"],
            self._api.engine.architecture,
        )
        if made_for == own:
            return None
        with suppress(EngineError), engine_faults():
            container = self._pool.create(image, target.spec)
            try:
                greeting = Command("true", Stage.IMAGE, 60)
                if container.start().succeeded and container.step(greeting, (), None).succeeded:
                    return None
            finally:
                self._pool.remove(container)
        return blame.not_run(f"its image is for {made_for or 'another processor'}, not {own}")
