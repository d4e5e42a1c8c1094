"""The Docker runtime as the scheduler sees it."""

import threading
from collections import defaultdict
from collections.abc import Sequence

from harness.outcome import Outcome
from harness.plan.jobs import Job
from harness.runtime.docker import owners
from harness.runtime.docker.engine import connect, engine_faults
from harness.runtime.docker.fleet import Fleet
from harness.runtime.docker.images import Images
from harness.runtime.docker.session import DockerSession
from harness.runtime.docker.workshop import Workshop
from harness.runtime.interface import Options, Progress
from harness.runtime.store import Store
from harness.suite.models import Port


class DockerRuntime:
    name = "docker"

    def __init__(self, options: Options, store: Store, progress: Progress) -> None:
        self.options, self.progress, self._store = options, progress, store
        self.api = connect(connections=4 * options.workers + 4)
        self.images = Images(self.api, progress)
        self.fleet = Fleet(self.api)
        self._shops: dict[Port, Workshop | Outcome] = {}
        self._opening: defaultdict[Port, threading.Lock] = defaultdict(threading.Lock)

    def prepare(self, ports: Sequence[Port]) -> None:
        with engine_faults():
            owners.remove_orphans(self.api)
            names = {port: self.images.name(port) for port in ports if port not in self._shops}
            images = {name: self.images.find(name) for name in set(names.values())}
        for port, name in names.items():
            if image := images[name]:
                self._shops[port] = Workshop(port, image, self.options, self._store)

    def key(self, job: Job) -> str | None:
        shop = self._shops.get(job.port)
        return shop.outcome_key(job) if isinstance(shop, Workshop) else None

    def workshop(self, port: Port) -> Workshop | Outcome:
        """Makes the port's image if need be. An outcome says how that failed."""
        with self._opening[port]:
            if port not in self._shops:
                image = self.images.ensure(port)
                if isinstance(image, Outcome):
                    self._shops[port] = image
                else:
                    self._shops[port] = Workshop(port, image, self.options, self._store)
            return self._shops[port]

    def session(self, port: Port) -> DockerSession:
        return DockerSession(self, port)

    def version(self, port: Port) -> str:
        shop = self._shops.get(port)
        return (shop.version or "") if isinstance(shop, Workshop) else ""

    def close(self) -> None:
        self.fleet.close()
        self.api.close()
