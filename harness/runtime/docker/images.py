"""Finds, pulls or builds each port's image. A tag is a hash of what went into the image."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial

from docker.errors import APIError

from harness.model import Outcome, Progress, Recipe, Target
from harness.runtime.docker import blame, bootstrap, dockerfile
from harness.runtime.docker.builder import Base, build
from harness.runtime.docker.client import Api
from harness.runtime.docker.registry import Registries, is_absent
from harness.runtime.docker.transfer import Transfer, retried
from harness.support.errors import EngineError
from harness.support.files import File, cache_folder, digest, digest_files
from harness.support.text import clip, tail

OFFICIAL_BASE = "debian:trixie-slim"
NAMESPACE = "conform"
_INHERITED = ("Env", "OnBuild", "Shell", "User", "Volumes", "WorkingDir")


class Images:
    def __init__(self, api: Api, progress: Progress) -> None:
        self._api, self._progress = api, progress
        self._base: Base | None = None
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._registries = Registries(api, progress)
        self._registry_is_down = False
        self._registry = os.getenv("CONFORM_REGISTRY", "").lower().rstrip("/")

    @property
    def base(self) -> Base:
        if self._base is None:
            self._base = self._choose_base(os.getenv("CONFORM_BASE", ""))
        return self._base

    def name(self, image: Recipe | str) -> str:
        if isinstance(image, str):
            return image
        others = [self._identity(name) for name in self._parents(image)]
        if isinstance(image.parent, Recipe):
            others.append(self.name(image.parent))
        content = digest(self.base.identity, digest_files(image.files), *others)
        return f"{NAMESPACE}/toolchain:{content[:16]}"

    def _identity(self, name: str) -> str | None:
        """What an image holds, which unlike its id is the same on every engine."""
        if not self.find(name):
            return None
        image = self._api.inspect_image(name)
        config = image.get("Config") or {}
        settings = [config.get(key) or None for key in _INHERITED]
        return digest(image["RootFS"].get("Layers"), settings)

    def find(self, name: str) -> str | None:
        """The image's id, if the engine has it."""
        try:
            return str(self._api.inspect_image(name)["Id"])
        except APIError as error:
            # Podman takes a malformed name for an error of its own.
            if error.is_client_error() or "normalizing" in str(error.explanation):
                return None
            raise

    def ensure(self, image: Recipe | str, subject: str) -> str | Outcome:
        """The id of the image, or why the port has none. A fault of the machine's is raised."""
        if isinstance(image, str):
            with self._locked(image, subject):
                return self.find(image) or self._pull(image, subject)
        # Its name depends on these. One that cannot be had may be of a stage that is not needed.
        parents = [self.ensure(parent, subject) for parent in self._parents(image)]
        lacking = next((parent for parent in parents if isinstance(parent, Outcome)), None)
        name, below = self.name(image), image.parent
        is_needed = isinstance(below, Recipe) and not self.find(name)
        if below and is_needed and isinstance(failure := self.ensure(below, subject), Outcome):
            return failure
        with self._locked(dockerfile.first_step(image), subject):
            found = self.find(name) or self._fetch(name, subject)
            return found or self._make(subject, image, name, lacking)

    def published(self, target: Target) -> bool:
        return self._registries.has(self._remote(self.name(target.toolchain)), target.name)

    def push(self, target: Target) -> str:
        remote = self._remote(self.name(target.toolchain))
        self._tag(self.name(target.toolchain), remote)
        try:
            pushed = self._registries.push(remote, target.name)
        finally:
            self._api.remove_image(remote)
        if pushed.error:
            hint = "Check CONFORM_REGISTRY, and log in with `docker login`."
            raise EngineError(f"cannot push {remote}: {pushed.error}", hint)
        return remote

    def _parents(self, recipe: Recipe) -> list[str]:
        return dockerfile.parents(recipe, self._api.engine.architecture)

    def _tag(self, image: str, name: str) -> None:
        repository, _, tag = name.rpartition(":")
        self._api.tag(image, repository, tag)

    def _remote(self, name: str) -> str:
        return f"{self._registry}/{name.replace('/', '-')}"

    def _pull(self, name: str, subject: str) -> str | Outcome:
        pulled = self._registries.pull(name, subject)
        return self.find(name) or blame.failed_pull(name, pulled, self._api.engine)

    def _fetch(self, name: str, subject: str) -> str | None:
        """From CONFORM_REGISTRY, which only ever saves a build."""
        if not self._registry or self._registry_is_down:
            return None
        pulled = self._registries.pull(remote := self._remote(name), subject)
        if not pulled.error:
            self._tag(remote, name)
            self._api.remove_image(remote)
        elif not is_absent(pulled):
            self._registry_is_down = True
            self._progress.notice(f"Not using {self._registry}: {clip(pulled.error, 200)}")
        return self.find(name)

    def _make(
        self, subject: str, recipe: Recipe, name: str, lacking: Outcome | None
    ) -> str | Outcome:
        engine = self._api.engine
        if refusal := dockerfile.refusal(recipe, engine):
            return blame.not_run(refusal)
        self._progress.activity(subject, "building its image")
        base = replace(self.base, parent=self.name(recipe.parent)) if recipe.parent else self.base
        # BuildKit's cache is one for all, so `conform clean` could not free our part of it.
        buildkit = any(dockerfile.features(recipe)) and not engine.is_podman
        asked = dockerfile.bases_asked_for(recipe)
        built = self._build(subject, name, dockerfile.context(recipe), base, buildkit, asked)
        if not built.error and (found := self.find(name)):
            return found
        if refusal := dockerfile.refusal(recipe, engine, built.error or ""):
            return blame.not_run(refusal)
        if lacking and built.status is None:
            return lacking
        return blame.failed_build(subject, recipe, built, engine)

    def _build(
        self,
        subject: str,
        name: str,
        files: Iterable[File],
        base: Base,
        buildkit: bool = False,
        asked: Iterable[str] = (),
    ) -> Transfer:
        attempt = partial(build, self._api, name, files, base, buildkit, asked)
        return retried(attempt, partial(self._progress.activity, subject))

    def _choose_base(self, asked: str) -> Base:
        if asked == "bootstrap":
            return self._bootstrapped()
        if not asked and (made := self._bootstrapped_before()):
            return made
        name = asked or OFFICIAL_BASE
        if not self.find(name) and (error := self._registries.pull(name, "base").error):
            if asked:
                hint = "Correct CONFORM_BASE, or set it to `bootstrap` to make a base here."
                raise EngineError(f"cannot pull the base image {name}: {error}", hint)
            return self._in_place_of(name, clip(error, 200))
        return Base(name, self._identity(name) or name)

    def _in_place_of(self, name: str, error: str) -> Base:
        try:
            bootstrap.inspect_host()
        except EngineError:  # on a Mac, say, the registry is what needs mending
            hint = f"No port is to blame. Check the network, and run again. {bootstrap.OTHER_WAYS}"
            raise EngineError(f"cannot pull the base image {name}: {error}", hint) from None
        self._progress.notice(f"Cannot pull {name}: {error}")
        return self._bootstrapped()

    def _bootstrapped_before(self) -> Base | None:
        """A machine that needed its own base once does not wait for a registry on every run."""
        if self._api.images(f"{NAMESPACE}/base", quiet=True):
            with suppress(EngineError):
                if self.find((base := _own_base(bootstrap.inspect_host())).name):
                    return base
        return None

    def _bootstrapped(self) -> Base:
        host = bootstrap.inspect_host()
        base = _own_base(host)
        if self.find(base.name):
            return base
        with self._locked(base.name, "base"):
            if self.find(base.name):
                return base
            bootstrap.check_architecture(self._api.engine.architecture)
            self._progress.notice(f"Making a Debian 13 base image from {host.mirror}, once.")
            self._progress.activity("base", "bootstrapping")
            built = self._build("base", base.name, bootstrap.build_context(host), base)
        if built.error:
            log = tail(built.log, 10)
            raise EngineError(f"cannot make a base image:\n{log}", bootstrap.OTHER_WAYS)
        return base

    @contextmanager
    def _locked(self, work: str, subject: str) -> Iterator[None]:
        """Two builds of one thing at once can fail, and at best make it twice."""
        from filelock import FileLock  # slow to import

        with self._turns[work], ExitStack() as held:
            with suppress(OSError):  # with a read-only cache, only other runs are not waited for
                (locks := cache_folder() / "locks").mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(locks / digest(work)[:16]))
            held.callback(self._progress.activity, subject, None)
            yield


def _own_base(host: bootstrap.Host) -> Base:
    return Base(f"{NAMESPACE}/base:{host.identity}", host.identity, "host", host.proxies())
