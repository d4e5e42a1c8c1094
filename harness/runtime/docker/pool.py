"""Owns every container of a run, from creation to removal."""

import threading
from contextlib import suppress

from harness.model import Progress
from harness.model.spec import PortSpec
from harness.runtime.docker.client import Api
from harness.runtime.docker.container import Container
from harness.runtime.docker.engine import engine_faults
from harness.support.errors import EngineError

CLOSE_SECONDS = 10


class ContainerPool:
    def __init__(self, api: Api, progress: Progress) -> None:
        self._api, self._progress, self._has_warned = api, progress, False
        self._changed = threading.Condition()
        self._live: set[Container] = set()
        self._busy = 0
        self._closed = False

    def create(self, image: str, spec: PortSpec) -> Container:
        with self._changed:
            if self._closed:
                raise InterruptedError
            self._busy += 1
        try:
            container = Container(self._api, image, spec, self._warn_of_limits)
            with self._changed:
                self._live.add(container)
            if self._closed:
                self.remove_later(container)
                raise InterruptedError
            return container
        finally:
            self._done()

    def remove(self, container: Container) -> None:
        if self._claim(container):
            self._remove(container)

    def remove_later(self, container: Container) -> None:
        """Removes it in the background."""

        def quietly() -> None:
            with suppress(EngineError):  # the next run removes what this one cannot
                self._remove(container)

        if self._claim(container):
            threading.Thread(target=quietly, daemon=True).start()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for container in list(self._live):
                self.remove_later(container)
            self._changed.wait_for(lambda: not self._busy, CLOSE_SECONDS)

    def _warn_of_limits(self, dropped: list[str]) -> None:
        with self._changed:
            has_warned, self._has_warned = self._has_warned, True
        if not has_warned:
            self._progress.notice(
                f"This engine applies no limit on {', '.join(dropped)}, so a program may exceed "
                "it and still pass. A rootless engine needs cgroup v2 with delegation for that."
            )

    def _claim(self, container: Container) -> bool:
        with self._changed:
            if container not in self._live:
                return False
            self._live.remove(container)
            self._busy += 1
            return True

    def _remove(self, container: Container) -> None:
        try:
            with engine_faults():
                container.remove()
        finally:
            self._done()

    def _done(self) -> None:
        with self._changed:
            self._busy -= 1
            self._changed.notify_all()
