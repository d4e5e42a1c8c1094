from pathlib import Path

import pytest
import yaml

from harness.model.spec import PortSpec
from harness.suite import document
from harness.suite.document import Document
from harness.support.errors import SuiteError


@pytest.fixture(autouse=True, params=[document.Loader, yaml.BaseLoader], ids=["default", "python"])
def loader(request, monkeypatch):
    """PyYAML may be installed with libyaml or without, and the two fail differently."""
    monkeypatch.setattr(document, "Loader", request.param)


def parse(text):
    return Document.parse(Path("a.yaml"), text)


@pytest.mark.parametrize("form", ['b: "x{}"', '"x{}": b', 'b: [c, "x{}"]'])
@pytest.mark.parametrize(
    "character",
    [r"\0", r"\x00", r"\u0000", r"\ud800", r"\U0000DFFF", r"\U00110000", r"\UFFFFFFFF", "\0"],
)
def test_a_character_that_is_not_text_is_refused_with_its_line(form, character):
    with pytest.raises(SuiteError, match=r"a\.yaml:2: "):
        parse(f"a: 1\n{form.format(character)}\n")


def test_other_escapes_are_read():
    assert parse(r'a: "\t\u00e9\U0001F600"').value == {"a": "\té😀"}


def test_a_backslash_between_single_quotes_is_no_escape():
    assert parse(r"a: 'tr \0'").value == {"a": r"tr \0"}


@pytest.mark.parametrize("text", ["a: !%C0%80 x", "%TAG ! %ED%A0%80\n---\na: 1"])
def test_a_tag_that_is_not_utf8_is_refused(text):
    with pytest.raises(SuiteError, match=r"a\.yaml:1: not valid YAML"):
        parse(text)


def test_a_negated_command_does_not_lose_its_mark():
    with pytest.raises(SuiteError, match=r"a\.yaml:1: .* leading !"):
        parse("host_check: ! grep musl /etc/os-release")


def test_a_key_spelt_like_the_marker_of_pydantic_is_only_unknown():
    with pytest.raises(SuiteError, match=r"a\.yaml:2: unknown key '\[key\]'"):
        parse('run: a\n"[key]": 1').validate(PortSpec)


def test_a_no_break_space_is_named():
    with pytest.raises(SuiteError) as caught:
        parse("a: 1\nb:\u00a02\nc: 3\n")
    assert "Line 2 has a no-break space" in caught.value.hint
