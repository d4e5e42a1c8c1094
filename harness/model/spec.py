"""What the YAML files of a suite may say. The JSON Schemas are generated from these classes."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from harness.model.spec_values import (
    NUMERIC,
    Amount,
    AnyText,
    Architecture,
    CondaPackage,
    InvalidValueError,
    Memory,
    Name,
    Number,
    Package,
    Pattern,
    Seconds,
    Separator,
    Share,
    Text,
    Variable,
)

Protocol = Literal["tsv", "jsonl"]
IMAGE_KEYS = ("toolchain", "image", "dockerfile")


class Spec(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True
    )


class DependenciesSpec(Spec):
    """A layer of the image, made with a network and keyed by content."""

    apt: list[Package] = []
    """Debian packages."""
    conda: list[CondaPackage] = []
    """Packages from conda-forge, such as `julia=1.12.5`. Their programs come first on PATH."""
    conda_omit: list[Package] = []
    """What they depend on and can do without, such as `openjdk` where the toolchain has a JDK."""
    conda_tidy: Text | None = None
    """Trims or patches them before they enter the image. It runs in their folder."""
    files: list[Text] = []
    """What `run` needs, such as a lock file, at the paths that it will have later."""
    run: Text | None = None
    """Fetches what `build` and `run` need, such as `cargo fetch` or `pip install`."""

    @model_validator(mode="after")
    def _conda_keys_need_packages(self) -> Self:
        if (self.conda_omit or self.conda_tidy) and not self.conda:
            key = "conda_omit" if self.conda_omit else "conda_tidy"
            raise InvalidValueError(f"'{key}' needs 'conda'", "List the packages, or remove it.")
        return self


class VariantSpec(Spec):
    """Keys that take the place of the port's own. `env` adds to the port's."""

    run: Text | None = None
    name: Text | None = None
    """The language as people write it, such as C++."""
    version: Text | None = None
    """A command whose first line of output is recorded with the results."""
    build: Text | None = None
    """Compiles the program."""
    setup: Text | None = None
    """Prepares for a case, for example by starting a database server."""
    toolchain: Text | None = None
    """A port of this suite that has its own image, or else a stock toolchain."""
    image: Text | None = None
    """Use this existing image."""
    dockerfile: Text | None = None
    """Build the image from this file."""
    dependencies: DependenciesSpec | None = None
    sources: list[Text] | None = None
    """Files, folders and globs, copied under the same relative paths."""
    env: dict[Variable, AnyText] = {}
    """Variables for every command."""
    problems: Annotated[list[Text], Field(min_length=1)] | None = None
    """The problems that it takes."""
    separator: Separator | None = None
    """What parts the cells of a row, both ways, in place of a tab."""
    protocol: Protocol | None = None
    """How it gets rows and answers them. By default jsonl where a value is nested, else tsv."""
    timeout: Seconds = 60
    """Seconds for one case, or for one row."""
    build_timeout: Seconds | None = None
    """Seconds for `build`, and for `setup`. By default five times `timeout`, and at least 30."""
    memory: Memory = 2 * 2**30
    """The container's memory, such as 512m. The build shares it."""
    cases: Annotated[list[Text], Field(min_length=1)] | None = None
    """Run these `problem/case` names alone, and never generated or user data."""
    known_failures: dict[str, Text] = {}
    """`problem/case: reason`, or `problem/case:75,80-82: reason` for rows, that must still fail."""
    architectures: Annotated[list[Architecture], Field(min_length=1)] | None = None
    """The engines that can build its image, such as amd64. On any other it is `not-run`."""
    min_version: Annotated[str, Field(pattern=r"^\d+(\.\d+)*$"), NUMERIC] | None = None
    """Host runtime: the oldest version, as `version` prints it, that can run the port."""
    host_check: Text | None = None
    """Host runtime: a command that fails, printing why, where the port cannot run."""

    @model_validator(mode="after")
    def _one_image(self) -> Self:
        if len(keys := [key for key in IMAGE_KEYS if getattr(self, key)]) > 1:
            raise InvalidValueError(
                f"both '{keys[0]}' and '{keys[1]}' are set", "Keep one of them."
            )
        return self

    @model_validator(mode="after")
    def _separator_needs_cells(self) -> Self:
        if self.separator and self.protocol == "jsonl":
            raise InvalidValueError("`protocol: jsonl` has no 'separator'", "Keep one of them.")
        return self


class PortSpec(VariantSpec):
    """implementations/<port>/port.yaml, or an entry under `ports` in conform.yaml"""

    run: Text = ""
    """Runs one case under `sh -ec`. It may hold {data}, {args} and {problem}."""
    program: Text | None = None
    """In place of `run` and `build`: a file or a folder, which is built as `conform diff` would."""
    args: list[AnyText] | None = None
    """The arguments of `program`. They may hold {data}, {args} and {problem}."""
    variants: dict[Name, VariantSpec] = {}
    """Each runs as PORT@NAME, beside the port."""

    @model_validator(mode="after")
    def _run_or_program(self) -> Self:
        if not (self.run or self.program):
            hint = "Add the command that runs a case, or name the source with `program:`."
            raise InvalidValueError("'run' is missing", hint)
        if self.program and (self.run or self.build):
            key = "run" if self.run else "build"
            raise InvalidValueError(f"both 'program' and '{key}' are set", "Keep one of them.")
        if self.args is not None and not self.program:
            raise InvalidValueError("'args' needs 'program'", "Write the arguments in `run`.")
        return self

    def variant(self, name: str) -> "PortSpec":
        variant = self.variants[name]
        changes = {key: getattr(variant, key) for key in variant.model_fields_set}
        if changes.keys() & IMAGE_KEYS:
            changes = dict.fromkeys(IMAGE_KEYS) | changes
        own = {"run": variant.run or self.run, "env": self.env | variant.env, "variants": {}}
        return self.model_copy(update=changes | own)


class ManifestSpec(Spec):
    """The file at the top of a project in which a language lists its dependencies."""

    name: Text
    lists: Pattern = "."
    """What shows that there is anything to fetch."""
    main: Pattern | None = None
    """Captures the path of the main file."""
    dependencies: DependenciesSpec
    """Its `files` are globs, which need not match."""


class StockSpec(Spec):
    """toolchain.yaml: how a bundled language builds and runs a file or a folder.

    In a command, {source} is the main file, {sources} the others that it is built with, each after
    those that it uses, and {spare} the rest, for the linker to choose from.
    """

    suffixes: Annotated[list[Text], Field(min_length=1)]
    linked: list[Text] = []
    """The suffixes of other languages that its build compiles too."""
    included: list[Text] = []
    """The suffixes of files that are only included, such as headers."""
    include_folders: list[Text] = []
    """The usual names of folders that hold those."""
    aside: list[Text] = []
    """Globs of the sources that are no part of a program, such as tests."""
    stale: list[Text] = []
    """Globs of the binary files that an earlier build may have left."""
    comments: Pattern | None = None
    """What the patterns below do not see."""
    main: list[Pattern] = []
    """What shows a main file, surest first. A name that it captures may be used by no other."""
    includes: Pattern | None = None
    """Captures the files that a source includes or imports, with or without their suffixes."""
    defines: Pattern | None = None
    """Captures the names that a source offers to others."""
    uses: Pattern | None = None
    """Captures the names that it may need from them."""
    extends: Pattern | None = None
    """Captures the names whose users need this source as well as the one that defines them."""
    manifest: ManifestSpec | None = None
    functions: Text | None = None
    """Shell functions, which a `build` of any language takes in with {functions:LANGUAGE}."""
    build: Text | None = None
    setup: Text | None = None
    run: Text
    litter: list[Text] = []
    """Globs of the files that the toolchain drops by itself while a program runs."""


class ToleranceSpec(Spec):
    """A metric conforms when |actual - expected| <= max(relative * |expected|, absolute)."""

    relative: Share | None = None
    """By default 1e-4."""
    absolute: Amount | None = None
    """By default 0."""


_VALUE = {"type": ["string", "number", "boolean"]}
Value = Annotated[
    str | list[str], WithJsonSchema({"anyOf": [_VALUE, {"items": _VALUE, "type": "array"}]})
]


class MetricSpec(Spec):
    value: Value
    """A whole number must match exactly, unless its output is declared a `number`."""
    tolerance: ToleranceSpec | None = None
    """Replaces the problem's tolerance, whole, for this metric in this case."""


Metric = Annotated[
    MetricSpec,
    BeforeValidator(
        lambda given: {"value": given} if isinstance(given, str | list) else given,
        json_schema_input_type=Value | MetricSpec,
    ),
]


Ignore = Literal["ignore"]


class FieldRuleSpec(Spec):
    ignore: SkipJsonSchema[bool] = False
    tolerance: ToleranceSpec | None = None
    """In place of the rule's."""
    modulo: Annotated[Amount, Field(gt=0)] | None = None
    """Values this far apart are the same, such as 360 for a bearing."""


def _ignore_alone(given: object) -> object:
    if isinstance(given, str) and given != "ignore":
        raise InvalidValueError(f"'{given}' is no rule", "Write `ignore`, or `key: value` lines.")
    return {"ignore": True} if given == "ignore" else given


def _as_list(given: object) -> object:
    return [given] if isinstance(given, str) else given


def _parted_at_commas(given: object) -> object:
    return [word.strip() for word in given.split(",")] if isinstance(given, str) else given


Allowance = Literal["spacing", "spelling", "order"]
FieldRule = Annotated[
    FieldRuleSpec, BeforeValidator(_ignore_alone, json_schema_input_type=Ignore | FieldRuleSpec)
]


class RuleSpec(Spec):
    """How one stream is compared. Without a rule, only the noise of doubles is forgiven."""

    ignore: SkipJsonSchema[bool] = False
    format: Text | None = None
    """How to read it, such as text, json or table. By default its suffix and content decide."""
    tolerance: ToleranceSpec | None = None
    """With this, numbers are compared by value, however they are written."""
    allow: Annotated[
        list[Allowance],
        BeforeValidator(_parted_at_commas, json_schema_input_type=Allowance | list[Allowance]),
    ] = []
    """The differences of form that are forgiven."""
    mask: Annotated[
        list[Pattern], BeforeValidator(_as_list, json_schema_input_type=str | list[str])
    ] = []
    """Regular expressions. What they match is left out, and the rest of its line is compared."""
    fields: dict[Text, FieldRule] = {}
    """For a column, field, variable or JSON path: `ignore`, or its own tolerance or modulo."""
    key: Annotated[
        list[Text], BeforeValidator(_as_list, json_schema_input_type=str | list[str])
    ] = []
    """The fields by which rows or records are paired, so that their order is free."""
    layout: Text | None = None
    """A COBOL copybook. With it, the stream is compared by record and field."""
    encoding: Text | None = None
    """Of the text in those records, such as cp037 for EBCDIC. By default it is ASCII."""


Rule = Annotated[RuleSpec, BeforeValidator(_ignore_alone, json_schema_input_type=Ignore | RuleSpec)]


ValueType = Literal["number", "integer", "text", "boolean", "json", "list"]
NESTED = ("json", "list")


class ColumnSpec(Spec):
    type: ValueType = "text"
    words: Annotated[list[Text], Field(min_length=1)] | None = None
    """The only values allowed, matched in any letter case."""
    min: Number | None = None
    max: Number | None = None
    decimals: Annotated[int, Field(ge=0, le=400)] | None = None
    """A table's numbers are rounded to this many, and `fuzz` draws no more."""
    pattern: Pattern | None = None
    """A regular expression that the whole of a text matches."""
    of: "Column | None" = None
    """What a list holds. By default, any JSON."""
    min_items: Annotated[int, Field(ge=0, le=100_000)] | None = None
    max_items: Annotated[int, Field(ge=0)] | None = None

    @property
    def is_nested(self) -> bool:
        return self.type in NESTED

    @property
    def item(self) -> "ColumnSpec":
        """What the values inside a nested one are."""
        return self.of or ColumnSpec(type="json")

    @property
    def innermost(self) -> ValueType:
        """Its type, or for a list that of the items, however deep they lie."""
        return self.item.innermost if self.type == "list" else self.type

    @property
    def is_numeric(self) -> bool:
        return self.type in ("number", "integer") and not self.words

    @model_validator(mode="after")
    def _limits_need_numbers(self) -> Self:
        has_limits = self.min or self.max or self.decimals is not None
        if has_limits and self.type not in ("number", "integer"):
            hint = "Put it under `of`." if self.type == "list" else "Add `type: number`."
            raise InvalidValueError("only numbers have a min, max or decimals", hint)
        if self.min and self.max and Decimal(self.min) > Decimal(self.max):
            raise InvalidValueError("min is above max", "Swap them.")
        return self

    @model_validator(mode="after")
    def _keys_suit_the_type(self) -> Self:
        for key in ("of", "min_items", "max_items"):
            if getattr(self, key) is not None and self.type != "list":
                raise InvalidValueError(f"only a list has '{key}'", "Add `type: list`.")
        if self.max_items is not None and (self.min_items or 0) > self.max_items:
            raise InvalidValueError("min_items is above max_items", "Swap them.")
        if self.words and self.is_nested:
            raise InvalidValueError(f"{self.type} has no 'words'", "Put them under a list's `of`.")
        if self.pattern and self.type != "text":
            raise InvalidValueError("only text has a pattern", "Use `type: text`.")
        if self.pattern and self.words:
            raise InvalidValueError("both 'words' and 'pattern' are set", "Keep one of them.")
        return self


class OutputSpec(ColumnSpec):
    type: ValueType = "number"
    tolerance: ToleranceSpec | None = None
    """Replaces the problem's tolerance, whole, for this output."""
    modulo: Annotated[Amount, Field(gt=0)] | None = None
    """Values this far apart are the same, such as 360 for a bearing."""

    @model_validator(mode="after")
    def _tolerance_needs_a_number(self) -> Self:
        kind = self.innermost
        takes_modulo = kind in ("number", "integer", "json") and not self.words
        if (self.tolerance and kind not in ("number", "json")) or (
            self.modulo and not takes_modulo
        ):
            raise InvalidValueError(f"{kind} is compared exactly", "Use `type: number`.")
        return self


def _type_alone(given: object) -> object:
    return {"type": given} if isinstance(given, str) else given


Column = Annotated[
    ColumnSpec, BeforeValidator(_type_alone, json_schema_input_type=ValueType | ColumnSpec)
]
Output = Annotated[
    OutputSpec, BeforeValidator(_type_alone, json_schema_input_type=ValueType | OutputSpec)
]


class TableSpec(Spec):
    columns: Annotated[dict[Name, Column], Field(min_length=1)]
    max_rows: Annotated[int, Field(gt=0)] = 100_000

    @model_validator(mode="after")
    def _flat(self) -> Self:
        for name, column in self.columns.items():
            if column.is_nested:
                raise InvalidValueError(
                    f"the column '{name}' is nested, which only a value in vectors can be",
                    "Declare it `text`, or declare `inputs` and use `vectors`.",
                )
        return self
