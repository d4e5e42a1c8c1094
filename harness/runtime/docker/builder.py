"""Runs one build, and tidies the stages that it leaves."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from docker.errors import APIError

from harness.runtime.docker.buildkit import as_log
from harness.runtime.docker.client import Api
from harness.runtime.docker.transfer import Transfer, follow
from harness.support.files import File, pack

_SHARED_STAGE = {"label": "conform.shared=yes"}  # kept, since other images are built with it


@dataclass(frozen=True)
class Base:
    name: str
    identity: str
    """Stands for its content in the tags of the images built on it."""
    network: str | None = None
    proxies: dict[str, str] = field(default_factory=dict)
    parent: str | None = None
    """An image made from it, which a recipe starts from in its place."""


def build(
    api: Api, name: str, files: Iterable[File], base: Base, buildkit: bool, asked: Iterable[str]
) -> Transfer:
    """Builds an image, and gives it those arguments for the base that it has asked for."""
    loose = _UntaggedStages()
    bases = {"BASE": base.parent or base.name, "BARE_BASE": base.name}
    arguments = {key: bases[key] for key in asked} | base.proxies
    transfer = follow(
        lambda: as_log(api.build_archive(pack(files), name, arguments, base.network, buildkit)),
        listen=loose.listen,
    )
    # A failed build's layers speed up the next try, and the tag lets `conform clean` find them.
    # Removing by that tag spares a stage that is also someone's image.
    stages = f"{name.partition('/')[0]}/stage"
    for image in loose.ends(failed=bool(transfer.error)):
        with suppress(APIError):
            api.tag(image, stages, image)
            if not (transfer.error or api.images(f"{stages}:{image}", filters=_SHARED_STAGE)):
                api.remove_image(f"{stages}:{image}")
    return transfer


class _UntaggedStages:
    """Reads the log of Podman, or of the classic builder, for images that are left with no tag."""

    def __init__(self) -> None:
        self._ends: list[str | None] = []
        self._own_step = False

    def listen(self, text: str) -> None:
        if step := re.match(r"(?:\[\d+/\d+\] )?(?:Step|STEP) \d+/\d+ ?: (\w+)", text):
            self._own_step = step[1].upper() != "FROM"
            if not self._own_step:
                self._ends.append(None)
        elif (made := re.fullmatch(r"(?: -)?--> ([0-9a-f]{11,12})\n", text)) and self._own_step:
            self._ends[-1:] = [made[1]]

    def ends(self, failed: bool) -> list[str]:
        return [image for image in (self._ends if failed else self._ends[:-1]) if image]
