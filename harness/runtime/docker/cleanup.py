"""Removes the containers and images that this tool made, and no others."""

import re
from dataclasses import dataclass
from typing import Any

from docker.errors import APIError

from harness.runtime.docker import images, owners
from harness.runtime.docker.engine import connect, engine_faults


@dataclass(frozen=True)
class Removed:
    containers: int
    images: int
    freed: int
    """0 where the engine does not tell."""
    in_use: list[str]


def clean_engine() -> Removed:
    """Goes by tag, since a label would be inherited by images that people build on ours."""
    name = rf"{re.escape(images.NAMESPACE)}/(base|stage|toolchain):[0-9a-f]{{11,16}}"
    ours = re.compile(rf"(docker\.io/|localhost/)?{name}")  # Podman spells out the registry
    api = connect()
    with engine_faults(), api:
        before = size_of_images(api.df())
        containers = owners.remove_orphans(api)
        found = sorted(api.images(f"{images.NAMESPACE}/*"), key=lambda image: -image["Created"])
        tags = [tag for image in found for tag in image["RepoTags"] or () if ours.fullmatch(tag)]
        in_use = []
        for tag in tags:
            try:
                api.remove_image(tag)
            except APIError as error:
                if error.status_code not in (404, 409):
                    raise
                if error.status_code == 409:
                    in_use.append(tag)
        freed = max(0, before - size_of_images(api.df()))
    return Removed(containers, len(tags) - len(in_use), freed, in_use)


def size_of_images(usage: dict[str, Any]) -> int:
    """Reads the engine's report of its disk usage, which has a new form from API 1.52 on."""
    summary = usage.get("ImageUsage") or {}
    return int(summary.get("TotalSize") or usage.get("LayersSize") or 0)
