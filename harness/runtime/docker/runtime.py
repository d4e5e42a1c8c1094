"""A container engine as a runtime."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from harness.model import Outcome, Progress, Target
from harness.runtime.docker import owners
from harness.runtime.docker.engine import connect, engine_faults
from harness.runtime.docker.images import Images
from harness.runtime.docker.pool import ContainerPool
from harness.runtime.docker.sandbox import DockerSandbox
from harness.runtime.interface import CannotRunError


class DockerRuntime:
    name, sandboxed = "docker", True

    def __init__(self, workers: int, progress: Progress) -> None:
        self._api = connect(connections=4 * workers + 4)
        self._images, self._pool = Images(self._api, progress), ContainerPool(self._api)
        self._found: dict[Target, str | Outcome | None] = {}
        """Each target's image, or how making it failed."""
        self._locks: defaultdict[Target, threading.Lock] = defaultdict(threading.Lock)

    @engine_faults()
    def prepare(self, targets: Sequence[Target]) -> None:
        owners.remove_orphans(self._api)
        names = {target: self._images.name(target.toolchain) for target in targets}
        images = {name: self._images.find(name) for name in set(names.values())}
        self._found |= {target: images[name] for target, name in names.items()}

    def image(self, target: Target) -> str | None:
        return found if isinstance(found := self._found[target], str) else None

    def sandbox(self, target: Target) -> DockerSandbox:
        return DockerSandbox(self._pool, target.spec, partial(self._ensure, target))

    def close(self) -> None:
        self._pool.close()
        self._api.close()

    def _ensure(self, target: Target) -> str:
        with self._locks[target]:
            found = self._found[target] = self._found[target] or self._images.ensure(
                target.toolchain, target.name
            )
        if isinstance(found, Outcome):
            raise CannotRunError(found)
        return found
