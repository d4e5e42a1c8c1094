"""Programs that are named on the command line, each in the stock toolchain of its suffix."""

from collections.abc import Sequence
from pathlib import Path

from harness.model import Program, Target
from harness.model.spec import PortSpec
from harness.suite.toolchains import stock_languages, stock_toolchain
from harness.suite.tree import MAX_SOURCE_BYTES
from harness.support.errors import UsageError
from harness.support.files import File
from harness.support.ignored import LeftOut
from harness.support.text import listing, size, suggest

PROBLEM = "diff"
MAX_NEIGHBOURS = 200
_INCLUDED = {".h", ".hh", ".hpp", ".inc", ".cpy", ".ads", ".pm", ".hrl"}
# Languages with no stock toolchain that use a suffix of one that has.
_ALSO_CLAIMED = {".m": "Objective-C"}


def are_programs(names: Sequence[str]) -> bool:
    suffixes = {s.lower() for language in stock_languages().values() for s in language.suffixes}
    paths = [split_name(name)[1] for name in names]
    return any(
        path.suffix and (path.is_file() or path.suffix.lower() in suffixes) for path in paths
    ) or any(split_name(n)[0] for n in names)


def split_name(name: str) -> tuple[str | None, Path]:
    """`perl:old.pl` names its toolchain."""
    toolchain, colon, path = name.partition(":")
    return (toolchain, Path(path)) if colon and not Path(name).exists() else (None, Path(name))


def loose_target(name: str, others: Sequence[Path]) -> Target:
    """Its `run` has `{data}` where the arguments go. The `others` are never among its sources."""
    path, language = split_name(name)[1], _language(name)
    stock, toolchain = stock_languages()[language], stock_toolchain(language)
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise UsageError(f"{path} is over {size(MAX_SOURCE_BYTES)}", "Name its source file.")
    assert toolchain.stock
    settings = {"version": toolchain.stock.version, "timeout": 600, "build_timeout": 600}
    spec = PortSpec.model_validate(stock.commands(path.name) | settings)
    suffixes = {*map(str.lower, stock.suffixes), *_INCLUDED}
    sources = [path, *_neighbours(path, suffixes, [path, *others])]
    files = tuple(File(each.name, each.read_bytes()) for each in sources)
    programs = {PROBLEM: Program(path.parent, files)}
    return Target(str(path), path, spec, toolchain.image, programs, litter=toolchain.litter)


def _language(name: str) -> str:
    (named, path), known = split_name(name), stock_languages()
    if named in known:
        return named
    if named:
        raise UsageError(f"there is no stock toolchain '{named}'", suggest(named, known))
    suffix = path.suffix.lower()
    claims = [language for language, spec in known.items() if path.suffix in spec.suffixes]
    claims = claims or [
        language for language, spec in known.items() if suffix in map(str.lower, spec.suffixes)
    ]
    if len(claims) == 1 and suffix not in _ALSO_CLAIMED:
        return claims[0]
    if not claims:
        hint = (
            f"If it is the input, write --data {path}. "
            f"Or name a toolchain like python:{path}; there are: {listing(known, 60)}."
        )
        raise UsageError(f"no stock toolchain has the suffix of {path}", hint)
    languages = " or ".join([*claims, *filter(None, [_ALSO_CLAIMED.get(suffix)])])
    hint = f"Name its toolchain: {' or '.join(f'{claim}:{path}' for claim in claims)}."
    raise UsageError(f"{path} may be {languages}", hint)


def _neighbours(path: Path, suffixes: set[str], programs: list[Path]) -> list[Path]:
    """What it may import or include, though never the program that it is compared with."""
    others, left_out = {program.resolve() for program in programs}, LeftOut(path.parent)
    found = [
        each
        for each in sorted(path.parent.iterdir())
        if each.suffix.lower() in suffixes
        and each.is_file()
        and each.resolve() not in others
        and not left_out.ignores(path.parent.resolve() / each.name)
        and each.stat().st_size < 2**20
    ]
    return found if len(found) <= MAX_NEIGHBOURS else []
