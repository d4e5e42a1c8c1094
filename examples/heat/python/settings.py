"""The settings of a run, from a namelist."""

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    length: float
    points: int
    diffusivity: float
    ambient: float
    furnace: float
    cooling: float
    time_step: float
    steps_per_record: int
    records: int


def read_settings(path: str) -> Settings:
    text = re.sub("!.*", "", Path(path).read_text().lower())
    given = dict(re.findall(r"(\w+)\s*=\s*([^\s,/]+)", text))
    types = Settings.__annotations__
    return Settings(**{name: types[name](value.replace("d", "e")) for name, value in given.items()})
