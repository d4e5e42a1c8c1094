"""Finds, pulls or builds each port's image. A tag is a hash of what went into the image."""

import io
import os
import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace

from docker.errors import APIError, ImageNotFound
from docker.utils import parse_repository_tag
from filelock import FileLock

from harness.model import Outcome, Progress, Recipe, Stage, Target
from harness.runtime.docker import bootstrap
from harness.runtime.docker.engine import Api, engine_failed
from harness.runtime.docker.transfer import FIRST_ANSWER, Transfer, follow
from harness.support.errors import EngineError
from harness.support.files import File, cache_folder, digest, digest_files, pack
from harness.support.text import clip, tail

OFFICIAL_BASE = "debian:trixie-slim"
NAMESPACE = "conform"
_INHERITED = ("Env", "OnBuild", "Shell", "User", "Volumes", "WorkingDir")
_SHARED_STAGE = {"label": "conform.shared=yes"}  # kept, since other images are built with it


@dataclass(frozen=True)
class Base:
    name: str
    identity: str
    """Stands for its content in the tags of the images built on it."""
    network: str | None = None
    proxies: dict[str, str] = field(default_factory=dict)


class Images:
    def __init__(self, api: Api, progress: Progress) -> None:
        self._api, self._progress = api, progress
        self._base: Base | None = None
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._registry = os.getenv("CONFORM_REGISTRY", "").lower().rstrip("/")

    @property
    def base(self) -> Base:
        if self._base is None:
            self._base = self._choose_base(os.getenv("CONFORM_BASE", ""))
        return self._base

    def name(self, image: Recipe | str) -> str:
        if isinstance(image, str):
            return image
        others = [self._identity(name) for name in _parents(image)]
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
            if isinstance(error, ImageNotFound) or error.is_client_error():
                return None
            raise

    def ensure(self, image: Recipe | str, subject: str) -> str | Outcome:
        """The id of the image, or how making it failed."""
        for parent in _parents(image) if isinstance(image, Recipe) else ():
            if not self.find(parent):  # the name depends on it; if this fails, the build says why
                self._progress.activity(subject, f"pulling {parent}")
                self._pull(parent, first_answer=60)
        name = self.name(image)
        below = image.parent if isinstance(image, Recipe) else None
        is_needed = isinstance(below, Recipe) and not self.find(name)
        if below and is_needed and isinstance(failure := self.ensure(below, subject), Outcome):
            return failure
        with self._locked(name if isinstance(image, str) else _first_step(image), subject):
            if found := self.find(name):
                return found
            if isinstance(image, str):
                self._progress.activity(subject, f"pulling {name}")
                verb, transfer = "pulled", self._pull(name, first_answer=60)
            else:
                verb, transfer = "built", self._make(subject, image, name)
        if not transfer.error and (found := self.find(name)):
            return found
        log = "".join(transfer.lines) + (transfer.error or "")
        if "no space left on device" in log.lower():
            raise engine_failed("its disk is full")
        return Outcome(code=1, stderr=log, detail=f"could not be {verb}", stage=Stage.IMAGE)

    def published(self, target: Target) -> bool:
        try:
            self._api.inspect_distribution(self._remote(self.name(target.toolchain)))
        except APIError:
            return False
        return True

    def push(self, target: Target) -> str:
        remote = self._remote(self.name(target.toolchain))
        self._tag(self.name(target.toolchain), remote)
        try:
            pushed = follow(lambda: self._api.push(remote, stream=True, decode=True), 60)
        finally:
            self._api.remove_image(remote)
        if pushed.error:
            hint = "Check CONFORM_REGISTRY, and log in with `docker login`."
            raise EngineError(f"cannot push {remote}: {pushed.error}", hint)
        return remote

    def _tag(self, image: str, name: str) -> None:
        repository, _, tag = name.rpartition(":")
        self._api.tag(image, repository, tag)

    def _remote(self, name: str) -> str:
        return f"{self._registry}/{name.replace('/', '-')}"

    def _make(self, subject: str, recipe: Recipe, name: str) -> Transfer:
        if self._registry:
            self._progress.activity(subject, f"pulling {(remote := self._remote(name))}")
            if not (pulled := self._pull(remote)).error:
                self._tag(remote, name)
                self._api.remove_image(remote)
                return pulled
        self._progress.activity(subject, "building its image")
        base = replace(self.base, name=self.name(recipe.parent)) if recipe.parent else self.base
        return self._build(name, recipe.files, base)

    def _pull(self, name: str, first_answer: float = FIRST_ANSWER) -> Transfer:
        repository, tag = parse_repository_tag(name)
        if "://" in repository or not re.fullmatch(r"\w[\w.:/\[\]-]*", repository):
            return Transfer(f"'{name}' is not the name of an image")
        return follow(
            lambda: self._api.pull(repository, tag or "latest", stream=True, decode=True),
            first_answer,
        )

    def _build(self, name: str, files: Iterable[File], base: Base) -> Transfer:
        loose = _UntaggedStages()
        transfer = follow(
            lambda: self._api.build(
                fileobj=io.BytesIO(pack(files)),
                custom_context=True,
                tag=name,
                buildargs={"BASE": base.name, "BARE_BASE": (self._base or base).name}
                | base.proxies,
                network_mode=base.network,
                rm=True,
                forcerm=True,
                decode=True,
            ),
            listen=loose.listen,
        )
        # A failed build's layers speed up the next try, and the tag lets `conform clean` find them.
        # Removing by that tag spares a stage that is also someone's image.
        for image in loose.ends(failed=bool(transfer.error)):
            with suppress(APIError):
                self._tag(image, stage := f"{NAMESPACE}/stage:{image}")
                if not (transfer.error or self._api.images(stage, filters=_SHARED_STAGE)):
                    self._api.remove_image(stage)
        return transfer

    def _choose_base(self, asked: str) -> Base:
        if asked == "bootstrap":
            return self._bootstrapped()
        if not asked and (made := self._bootstrapped_before()):
            return made
        name = asked or OFFICIAL_BASE
        if not self.find(name):
            self._progress.activity("base", f"pulling {name}")
            error = self._pull(name, 60 if asked else FIRST_ANSWER).error
            self._progress.activity("base", None)
            if error and asked:
                hint = "Correct CONFORM_BASE, or set it to `bootstrap` to make a base here."
                raise EngineError(f"cannot pull the base image {name}: {error}", hint)
            if error:
                self._progress.notice(f"Cannot pull {name}: {clip(error, 200)}")
                return self._bootstrapped()
        return Base(name, self._identity(name) or name)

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
            self._progress.notice(f"Making a Debian 13 base image from {host.mirror}, once.")
            self._progress.activity("base", "bootstrapping")
            built = self._build(base.name, bootstrap.build_context(host), base)
        if built.error:
            log = tail("".join(built.lines) + built.error, 10)
            raise EngineError(f"cannot make a base image:\n{log}", bootstrap.OTHER_WAYS)
        return base

    @contextmanager
    def _locked(self, work: str, subject: str) -> Iterator[None]:
        """Two builds of one thing at once can fail, and at best make it twice."""
        with self._turns[work], ExitStack() as held:
            with suppress(OSError):  # with a read-only cache, only other runs are not waited for
                (locks := cache_folder() / "locks").mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(locks / digest(work)[:16]))
            held.callback(self._progress.activity, subject, None)
            yield


def _own_base(host: bootstrap.Host) -> Base:
    return Base(f"{NAMESPACE}/base:{host.identity}", host.identity, "host", host.proxies())


def _parents(recipe: Recipe) -> list[str]:
    """The images, other than the base, that a Dockerfile starts or copies from."""
    arguments: dict[str, str] = {}
    stages, found = {"scratch", ""}, [recipe.parent] if isinstance(recipe.parent, str) else []

    def expand(match: re.Match[str]) -> str:
        return arguments.get(match[1] or match[3]) or match[2] or ""

    for _, step in recipe.steps():
        step = re.sub(r"\$\{(\w+)(?::?-([^}]*))?\}|\$(\w+)", expand, step)
        if step.upper().startswith("ARG "):
            given = dict(re.findall(r"""(\w+)=["']?([^\s"']*)""", step))
            arguments = given | arguments | {"BASE": "scratch"}
        elif start := re.match(r"(?i)FROM (?:--\S* )*(\S*)(?: AS (\S+))?", step):
            found += [] if start[1].lower() in stages else [start[1]]
            stages.add((start[2] or "").lower())
        elif copy := re.match(r"(?i)COPY (?:--\S+ )*?--from=(\S+)", step):
            found += [] if copy[1].lower() in stages or copy[1].isdigit() else [copy[1]]
    return found


def _first_step(recipe: Recipe) -> str:
    """Recipes that begin alike take turns, so the later ones share the first one's layer."""
    steps = (step for _, step in recipe.steps())
    return next(
        (step for step in steps if step.upper().startswith("RUN")), digest_files(recipe.files)
    )


class _UntaggedStages:
    """Reads a build's log for the images that it leaves with no tag."""

    def __init__(self) -> None:
        self._ends: list[str | None] = []
        self._own_step = False

    def listen(self, text: str) -> None:
        if step := re.match(r"Step \d+/\d+ : (\w+)", text):
            self._own_step = step[1].upper() != "FROM"
            if not self._own_step:
                self._ends.append(None)
        elif (made := re.fullmatch(r" ---> ([0-9a-f]{12})\n", text)) and self._own_step:
            self._ends[-1:] = [made[1]]

    def ends(self, failed: bool) -> list[str]:
        return [image for image in (self._ends if failed else self._ends[:-1]) if image]
