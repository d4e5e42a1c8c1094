"""Prints a settings file as JSON."""

import json
import re
import sys
from pathlib import Path


def value_of(text: str) -> bool | int | str:
    if text in ("true", "false"):
        return text == "true"
    return int(text) if re.fullmatch(r"-?[0-9]{1,15}", text) else text


def parse(text: str) -> dict[str, object]:
    section: dict[str, object] = {}
    top = section
    for line in map(str.strip, text.split("\n")):
        if not line or line.startswith("#"):
            continue
        if heading := re.fullmatch(r"\[([a-z]+)\]", line):
            section = {}
            add(top, heading[1], section)
        elif setting := re.fullmatch(r"([a-z]+) *= *(.*)", line):
            add(section, setting[1], value_of(setting[2]))
        else:
            sys.exit(f"cannot read: {line}")
    return top


def add(place: dict[str, object], name: str, value: object) -> None:
    if name in place:
        sys.exit(f"{name} is given twice")
    place[name] = value


if __name__ == "__main__":
    print(json.dumps(parse(Path(sys.argv[1]).read_text("utf-8"))))
