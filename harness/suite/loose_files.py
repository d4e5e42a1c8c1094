"""A suite made on the spot from source files, each in the stock toolchain of its suffix."""

from collections.abc import Sequence
from pathlib import Path

from harness.model import Case, Input, Problem, Program, Rules, Suite, Target, Tolerance
from harness.model.spec import PortSpec
from harness.suite.problems import read_input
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


def are_files(names: Sequence[str]) -> bool:
    suffixes = {s.lower() for language in stock_languages().values() for s in language.suffixes}
    paths = [split_name(name)[1] for name in names]
    return any(
        path.suffix and (path.is_file() or path.suffix.lower() in suffixes) for path in paths
    ) or any(split_name(n)[0] for n in names)


def suite_of_files(names: Sequence[str], data: Path | None) -> Suite:
    """The data is each program's argument, its standard input, and a file beside it."""
    paths = [split_name(name)[1] for name in names]
    if missing := [path for path in paths if not path.is_file()]:
        raise UsageError(
            f"there is no file {missing[0]}", "Name source files alone, or ports of a suite alone."
        )
    if len({path.resolve() for path in paths}) < max(2, len(paths)):
        raise UsageError("it takes two different programs to compare", "Name each file once.")
    here = Path.cwd()
    given = read_input(data.absolute(), None) if data else Input.of(Path("no-data"), "case", b"")
    case = Case(data.name if data else "no-data", given, Rules())
    problem = Problem(
        name=PROBLEM,
        file=here,
        keys=(),
        data_folder=here,
        readme=here,
        reference=None,
        tolerance=Tolerance(),
        rules=case.rules,
        table=None,
        inputs={},
        outputs={},
        refusal="error",
        cases={case.name: case},
    )
    beside = (
        [File(data.name, given.read())]
        if data and given.files is None and given.size < 2**23
        else []
    )
    targets = [_target(name, paths, given if data else None, beside) for name in names]
    return Suite(here, {PROBLEM: problem}, {target.name: target for target in targets}, {})


def split_name(name: str) -> tuple[str | None, Path]:
    """`perl:old.pl` names its toolchain."""
    toolchain, colon, path = name.partition(":")
    return (toolchain, Path(path)) if colon and not Path(name).exists() else (None, Path(name))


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


def _target(name: str, programs: list[Path], given: Input | None, beside: list[File]) -> Target:
    path, language = split_name(name)[1], _language(name)
    stock, toolchain = stock_languages()[language], stock_toolchain(language)
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise UsageError(f"{path} is over {size(MAX_SOURCE_BYTES)}", "Name its source file.")
    commands = stock.commands(path.name)
    run = commands["run"].rstrip()
    if given is None:
        commands["run"] = run.replace(" {data}", "")
    elif given.files is None:
        commands["run"] = f"{run} < {{data}}"
    assert toolchain.stock
    spec = PortSpec.model_validate(
        commands | {"version": toolchain.stock.version, "timeout": 600, "build_timeout": 600}
    )
    sources = [path, *_neighbours(path, {*map(str.lower, stock.suffixes), *_INCLUDED}, programs)]
    files = {file.path: file for file in beside} | {
        each.name: File(each.name, each.read_bytes()) for each in sources
    }
    return Target(
        str(path),
        path,
        spec,
        toolchain.image,
        {PROBLEM: Program(path.parent, tuple(files.values()))},
        litter=toolchain.litter,
    )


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
