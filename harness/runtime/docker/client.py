"""The SDK's client, with what it knows of the engine and the one call that it lacks."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import docker
import requests

Event = dict[str, Any]


@dataclass(frozen=True)
class Engine:
    is_podman: bool
    version: tuple[int, ...]
    system: str
    architecture: str
    """As images name it, such as amd64 or arm64."""
    cores: int
    memory: int
    is_rootless: bool
    cgroup_version: str

    @property
    def title(self) -> str:
        return f"{'Podman' if self.is_podman else 'Docker'} {'.'.join(map(str, self.version))}"


class Api(docker.APIClient):
    @cached_property
    def engine(self) -> Engine:
        version, info = self.version(), self.info()
        return Engine(
            is_podman=any("Podman" in part["Name"] for part in version.get("Components") or ()),
            version=tuple(map(int, re.findall(r"\d+", version["Version"])[:2])),
            system=version["Os"],
            architecture=version["Arch"],
            cores=info["NCPU"],
            memory=info["MemTotal"],
            is_rootless=info.get("Rootless")
            or "name=rootless" in (info.get("SecurityOptions") or ()),
            cgroup_version=info.get("CgroupVersion", "1"),
        )

    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        """Keeps REQUESTS_CA_BUNDLE from taking the place of the engine's own authority."""
        kwargs.setdefault("verify", self.verify)
        return super().request(*args, **kwargs)

    def build_archive(
        self,
        archive: bytes,
        tag: str,
        arguments: dict[str, str],
        network: str | None,
        buildkit: bool,
    ) -> Iterator[Event]:
        """The SDK's `build` cannot ask for BuildKit, and it runs every credential helper.

        This sends no credentials, so the images that a build starts from are pulled before it.
        """
        sdk: Any = self  # its stubs leave out what is private
        settings = {
            "t": tag,
            "buildargs": json.dumps(sdk._proxy_configs.get_environment() | arguments),
            "networkmode": network,
            "rm": True,
            "forcerm": True,
            "version": "2" if buildkit else "1",
        }
        response = self.post(
            sdk._url("/build"),
            archive,
            params=settings,
            headers={"Content-Type": "application/x-tar"},
            stream=True,
        )
        yield from sdk._stream_helper(response, decode=True)
