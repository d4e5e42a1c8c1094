"""What a Dockerfile asks of an engine: other images, and features that not every builder has."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from harness.model import Recipe
from harness.model.target import heredoc_ends
from harness.runtime.docker.client import Engine
from harness.suite.recipes import words_of
from harness.support.files import File, digest_files, display_path

HEREDOC = "a heredoc"
_HEREDOCS_SINCE = {"Docker": (23, 0), "Podman": (4, 8)}
_CLASSIC_FLAGS = ("--from", "--chown")
_PLATFORM_ARGUMENT = re.compile(r"\b(TARGET|BUILD)(PLATFORM|OS|ARCH|VARIANT)\b")
_VARIABLE = re.compile(
    r"\$\{(?P<braced>\w+)(:?(?P<sign>[-+])(?P<word>(\$\{\w+\}|[^}])*+))?\}|\$(?P<bare>\w+)"
)
# Its newest release would be fetched through a client session, which the SDK cannot hold.
_USUAL_SYNTAX = re.compile(rb"(?im)^#\s*syntax\s*=\s*(docker\.io/)?docker/dockerfile\b.*")
_ANY_SYNTAX = re.compile(rb"(?i)\A(\xef\xbb\xbf)?#\s*syntax\s*=")


@dataclass(frozen=True)
class Feature:
    line: int
    name: str
    step: str


def features(recipe: Recipe) -> Iterator[Feature]:
    """Those that the classic builder rejects, or silently gets wrong."""
    for line, step in recipe.steps():
        if flags := re.match(r"(?i)(?:RUN|COPY|ADD)((?: --\S+)+)", step):
            names = (flag.partition("=")[0] for flag in flags[1].split())
            yield from (Feature(line, name, step) for name in names if name not in _CLASSIC_FLAGS)
        if heredoc_ends(step):
            yield Feature(line, HEREDOC, step)
        if argument := _PLATFORM_ARGUMENT.search(step):
            yield Feature(line, f"${argument[0]}", step)


def context(recipe: Recipe) -> list[File]:
    """Its files, for the Dockerfile reader that the engine has built in."""
    dockerfile, *others = recipe.files
    text = _USUAL_SYNTAX.sub(b"#", dockerfile.content.removeprefix(b"\xef\xbb\xbf"))
    return [replace(dockerfile, content=text), *others]


def refusal(recipe: Recipe, engine: Engine, error: str = "") -> str | None:
    """The line that this engine cannot build: by its version, or by the error that it gave."""
    place = display_path(recipe.path)
    if _ANY_SYNTAX.match(context(recipe)[0].content):
        return f"{place}:1: only the syntax docker/dockerfile can be built"
    since = _HEREDOCS_SINCE["Podman" if engine.is_podman else "Docker"]
    for feature in features(recipe):
        if feature.name == HEREDOC and engine.version < since:
            needed = f"{since[0]}.{since[1]}"
            return f"{place}:{feature.line}: {engine.title} cannot build a heredoc; {needed} can"
        if _was_rejected(feature, error):
            return f"{place}:{feature.line}: {engine.title} cannot build {feature.name}"
        if "no active session" in error and re.search(r"type=(secret|ssh)\b", feature.step):
            return f"{place}:{feature.line}: a build is given no secrets and no ssh agent"
    return None


def _was_rejected(feature: Feature, error: str) -> bool:
    if not feature.name.startswith("--"):
        return False
    if podman := re.search(r'STEP "(.*)": \w+ only supports (.*)', error):
        return feature.name in podman[1] and feature.name not in podman[2]
    return bool(re.search(rf"(?i)unknown flag: -*{re.escape(feature.name[2:])}\b", error))


def bases_asked_for(recipe: Recipe) -> list[str]:
    """The arguments that stand for our base: those declared with no default of their own."""
    declared = dict(_global_arguments(recipe))
    return [name for name in ("BASE", "BARE_BASE") if declared.get(name) == ""]


def parents(recipe: Recipe, architecture: str) -> list[str]:
    """The images, other than the base, that a Dockerfile starts, copies or mounts from."""
    platform = {"ARCH": architecture, "OS": "linux", "PLATFORM": f"linux/{architecture}"}
    arguments = {side + key: platform[key] for side in ("TARGET", "BUILD") for key in platform}
    arguments |= dict.fromkeys(bases_asked_for(recipe), "scratch")
    for name, default in _global_arguments(recipe):
        if default:
            arguments[name] = _expanded(default, arguments)

    stages, found = {"scratch", ""}, [recipe.parent] if isinstance(recipe.parent, str) else []
    for _, step in recipe.steps():
        step = re.sub("[\"']", "", _expanded(step, arguments))
        if start := re.match(r"(?i)FROM (?:--\S* )*(\S*)(?: AS (\S+))?", step):
            found += [] if start[1].lower() in stages else [start[1]]
            stages.add((start[2] or "").lower())
        elif flags := re.match(r"(?i)(?:COPY|RUN)((?: --\S+)+)", step):
            sources = re.findall(r"[-,=]from=([^\s,]+)", flags[1])
            found += [name for name in sources if name.lower() not in stages and not name.isdigit()]
    return found


def _global_arguments(recipe: Recipe) -> Iterator[tuple[str, str]]:
    """Each name and its default. Only an ARG before the first FROM can name an image."""
    for _, step in recipe.steps():
        instruction, _, rest = step.partition(" ")
        if instruction.upper() != "ARG":
            return
        for word in words_of(rest):
            name, _, default = word.partition("=")
            yield name, default


def _expanded(text: str, arguments: Mapping[str, str]) -> str:
    """Fills in `$NAME`, `${NAME}`, `${NAME:-otherwise}` and `${NAME:+instead}`."""

    def value_of(match: re.Match[str]) -> str:
        value = arguments.get(match["braced"] or match["bare"], "")
        if match["sign"] == "+":
            return _expanded(match["word"], arguments) if value else ""
        return value or _expanded(match["word"] or "", arguments)

    return _VARIABLE.sub(value_of, text)


def first_step(recipe: Recipe) -> str:
    """Recipes that begin alike take turns, so the later ones share the first one's layer."""
    steps = (step for _, step in recipe.steps())
    return next(
        (step for step in steps if step.upper().startswith("RUN")), digest_files(recipe.files)
    )
