"""An edit changes the values that it names, and no other byte."""

import random
import re
from itertools import count

import pytest
from pydantic import BaseModel

from harness.suite.document import Document
from harness.suite.editing import edited
from harness.support.errors import SuiteError


class Anything(BaseModel):
    pass


def edit(folder, text, edits):
    (folder / "a.yaml").write_bytes(text.encode())
    return edited(Document.read(folder / "a.yaml"), edits, Anything)


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("x:\n- 1 # a\n# b\n- 2\n# c\ny: 1\n", ["1", "3"], "x:\n- 1 # a\n# b\n- 3\n# c\ny: 1\n"),
        ("x:\n  - 1\n  - 2 # a\n  - 3\n# b\n", ["1"], "x:\n  - 1\n  # a\n# b\n"),
        ("x:\n- 1 # a\ny:   2", ["1", "2"], "x:\n- 1 # a\n- 2\ny:   2"),
        ("x:\n- 1 # a\n- 2 # b\n", "5", "x:\n  5 # a\n# b\n"),
        ("\ufeff---\r\nx :  '1'  # é\n...\n", "2", "\ufeff---\r\nx :  '2'  # é\n...\n"),
        ("x: | # a\n  # text\n\ny: 1\n", "2", "x: 2 # a\n\ny: 1\n"),
        ("{ x: 1,  y: 2 }", None, "{ y: 2 }"),
        ("{ y: 2,  x: 1 }", None, "{ y: 2 }"),
        ("y: 1\r\nx: 2 # a\r\n", None, "y: 1\r\n# a\r\n"),
        ("y: 1", "null", "y: 1\nx: 'null'\n"),
        ("y: |+\n  a\n\n", "1", "y: |+\n  a\n\nx: 1\n"),
        ("y:\n    z: 1\n    # a\n# b\n", {"k": "v"}, "y:\n    z: 1\n    # a\nx:\n    k: v\n# b\n"),
        ("x: # a\ny: 1\n", {"k": "l\nm\n"}, "x: # a\n  k: |\n    l\n    m\ny: 1\n"),
        ("x: &a 1\n", "2", "x: &a 2\n"),
        ("x: &a # b\n  - 1\n", ["1", "2"], "x: &a # b\n  - 1\n  - 2\n"),
        ("y: &a 1\nx: *a\n", "2", "y: &a 1\nx: 2\n"),
        ("y: &a {x: 1}\n<<: *a\n", "2", "y: &a {x: 1}\n<<: *a\nx: 2\n"),
        ("x: { value: 1, tolerance: {} }\n", "2", "x: { value: 2, tolerance: {} }\n"),
    ],
)
def test_the_text_after_an_edit(tmp_path, before, value, after):
    assert edit(tmp_path, before, {("x",): value}) == after


def test_a_value_that_another_one_shares_is_not_changed(tmp_path):
    with pytest.raises(SuiteError, match="cannot be edited safely"):
        edit(tmp_path, "x: &a 1\ny: *a\n", {("x",): "2"})


class Layouts:
    """Writes a file in a random layout, in which every key, value and comment is unique."""

    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count(1000)
        self.pick = self.random.choice

    def comment(self):
        return self.pick(["", "", f"{self.pick([' ', '   '])}# note{next(self.numbers)} é😀: [,"])

    def line_end(self, indent):
        below = self.pick(["", "", "\n", f"{' ' * indent}# note{next(self.numbers)}\n"])
        return f"{self.comment()}\n{below}"

    def scalar(self):
        return self.pick(["{}", "'{}'", '"{}"', "'{} # é'"]).format(f"v{next(self.numbers)}")

    def flow(self, depth, indent):
        def gap():
            return self.pick(["", " ", "  ", self.line_end(indent) + " " * (indent + 1)])

        if not depth:
            return self.scalar()
        size = range(self.random.randint(1, 3))
        if depth == 1 and self.pick([True, False]):
            members, brackets = [self.scalar() for _ in size], "[]"
        else:
            members = [f"k{next(self.numbers)}: {self.flow(depth - 1, indent)}" for _ in size]
            brackets = "{}"
        inside = ",".join(gap() + member for member in members) + self.pick(["", ","])
        return brackets[0] + inside + gap() + brackets[1]

    def block(self, depth, indent):
        text = ""
        for _ in range(self.random.randint(2, 3)):
            text += f"{' ' * indent}k{next(self.numbers)}{self.pick([':', ' :'])}"
            kind = self.pick(["flow", "list", "block" if depth else "flow"])
            if kind == "flow":
                text += f" {self.flow(self.random.randint(0, 2), indent)}{self.line_end(indent)}"
            elif kind == "block":
                text += self.line_end(indent) + self.block(depth - 1, indent + self.pick([1, 2, 4]))
            else:
                margin, text = " " * (indent + self.pick([0, 2])), text + self.line_end(indent)
                for _ in range(self.random.randint(1, 3)):
                    text += f"{margin}- {self.scalar()}{self.line_end(indent)}"
        return text

    def file(self):
        text = self.pick(["", "---\n", "# note0\n"]) + self.block(2, 0)
        text = self.pick([text, text.rstrip("\n")]).replace("\n", self.pick(["\n", "\r\n"]))
        return self.pick(["", "\ufeff"]) + text


def leaves(value, keys=()):
    if not isinstance(value, dict):
        return {keys: value}
    return {at: leaf for key in value for at, leaf in leaves(value[key], (*keys, key)).items()}


def laid_out(seed, folder):
    layouts = Layouts(seed)
    text = layouts.file()
    return layouts, text, leaves(Document.parse(folder, text.removeprefix("\ufeff")).value)


def test_changed_values_leave_every_other_byte(tmp_path):
    for seed in range(200):
        layouts, before, values = laid_out(seed, tmp_path)
        edits, after = {}, before
        for keys in layouts.random.sample(list(values), 2):
            old = values[keys]
            is_list = isinstance(old, list)
            edits[keys] = [v.replace("v", "w") for v in old] if is_list else old.replace("v", "w")
            for name in re.findall(r"v\d+", str(old)):
                after = after.replace(name, name.replace("v", "w"))
        assert edit(tmp_path, before, edits) == after, seed


def test_any_edit_leaves_every_comment_and_every_line_that_it_does_not_name(tmp_path):
    news = [None, None, "1", "", "a, b: #c", "l\nm\n", [], ["1"], list("12345"), {"k": ["-", "~"]}]
    for seed in range(400):
        layouts, before, values = laid_out(seed, tmp_path)
        chosen = layouts.random.sample(list(values), 2)
        edits = {keys: layouts.pick(news) for keys in chosen}
        edits[*layouts.pick(list(values))[:-1], "added"] = layouts.pick(news[2:])
        after = edit(tmp_path, before, edits)
        assert re.findall(r"# note[^\r\n]*", after) == re.findall(r"# note[^\r\n]*", before), seed
        named = set(re.findall(r"[kv]\d+", str([(keys, values[keys]) for keys in chosen])))
        lines = iter(after.splitlines())
        for line in before.splitlines():
            names = set(re.findall(r"[kv]\d+", line))
            is_block_line = re.match(r" *(k\d+ ?:|- )[^\[\]{},]*$", line.partition("# note")[0])
            if is_block_line and not names & named and not in_brackets(before, line):
                assert line in lines, seed
        assert ("\r\n" in before) == ("\r\n" in after) != bool(re.search(r"(?<!\r)\n", after)), seed
        assert before.startswith("\ufeff") == after.startswith("\ufeff"), seed


def in_brackets(text, line):
    above = text[: text.index(line)]
    return above.count("{") > above.count("}")
