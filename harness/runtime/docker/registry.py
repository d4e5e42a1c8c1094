"""Pulls and pushes, with the credentials of the one registry concerned."""

import re
import warnings
from collections.abc import Callable, Iterable
from typing import Any

from docker import auth
from docker.errors import APIError, DockerException
from docker.utils import parse_repository_tag

from harness.model import Progress
from harness.runtime.docker.client import Api, Event
from harness.runtime.docker.transfer import Transfer, follow, retried
from harness.support.text import clip

FIRST_ANSWER = 90  # an engine says nothing until it has woken and has the manifest
_ABSENT = re.compile(
    r"(manifest|name) unknown|not found|does not exist|invalid reference|normalizing"
    r"|is not the name",
    re.IGNORECASE,
)
# A registry answers a stranger alike for a private image and for one that does not exist.
_DENIED = re.compile(r"access denied|\b(denied|unauthorized)(: |$)|no pull access", re.IGNORECASE)
warnings.filterwarnings("ignore", module="docker.credentials")  # a notice says it better


def is_denied(pulled: Transfer) -> bool:
    """The registry will not say whether it has the image."""
    return bool(_DENIED.search(pulled.error or ""))


def is_absent(pulled: Transfer) -> bool:
    """The registry answered that it has no such image."""
    if is_denied(pulled) or pulled.network_fault():
        return False
    return bool(_ABSENT.search(pulled.error or ""))


class Registries:
    def __init__(self, api: Api, progress: Progress) -> None:
        self._api, self._progress = api, progress
        self._warned: set[str] = set()

    def pull(self, name: str, subject: str) -> Transfer:
        repository, tag = parse_repository_tag(name)
        if "://" in repository or not re.fullmatch(r"\w[\w.:/\[\]-]*", repository):
            return Transfer(f"'{name}' is not the name of an image")
        login = self._credentials(name)
        return self._transfer(
            subject,
            f"pulling {name}",
            lambda: self._api.pull(repository, tag or "latest", True, login, decode=True),
        )

    def push(self, name: str, subject: str) -> Transfer:
        login = self._credentials(name)
        return self._transfer(
            subject,
            f"pushing {name}",
            lambda: self._api.push(name, stream=True, auth_config=login, decode=True),
        )

    def has(self, name: str, subject: str) -> bool:
        try:
            if not self._api.engine.is_podman:
                self._api.inspect_distribution(name, self._credentials(name))
            elif self.pull(name, subject).error:  # it has no call that only asks
                return False
            else:
                self._api.remove_image(name)
        except APIError:
            return False
        return True

    def _transfer(self, subject: str, doing: str, start: Callable[[], Iterable[Event]]) -> Transfer:
        def tell(how: str) -> None:
            self._progress.activity(subject, f"{doing}: {how}")

        self._progress.activity(subject, doing)
        transfer = retried(lambda: follow(start, FIRST_ANSWER, report=tell), tell)
        self._progress.activity(subject, None)
        return transfer

    def _credentials(self, name: str) -> dict[str, Any]:
        """A helper that is missing or locked must not keep anyone from a public image."""
        registry, _ = auth.resolve_repository_name(name)
        try:
            return dict(auth.load_config().resolve_authconfig(registry) or {})
        except (DockerException, RuntimeError, OSError, ValueError, KeyError) as error:
            if registry not in self._warned:
                self._warned.add(registry)
                said = clip(str(error.__cause__ or error), 200)
                self._progress.notice(f"Not logged in to {registry}, as its helper failed: {said}")
            return {}
