"""Every relative link and anchor in the repository's Markdown leads somewhere."""

import re
from collections import Counter
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from tests.support import ROOT, git, write

MARKDOWN = MarkdownIt().enable("table")


def tokens(page):
    for block in MARKDOWN.parse(page.read_text("utf-8")):
        yield block
        yield from block.children or ()


def links(page):
    for token in tokens(page):
        if token.type.startswith("html"):
            yield from re.findall(r'\b(?:href|src|srcset)="([^"]*)"', token.content)
        elif address := token.attrGet("href") or token.attrGet("src"):
            yield address


def anchors(page):
    """As GitHub makes them from headings: a repeated one gets a number."""
    blocks, seen = MARKDOWN.parse(page.read_text("utf-8")), Counter()
    for opening, heading in pairwise(blocks):
        if opening.type == "heading_open":
            words = [part.content for part in heading.children if part.type != "html_inline"]
            anchor = re.sub(r"[^\w -]", "", "".join(words).lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def dead_links(root):
    """A file that git ignores is not there for a reader."""
    names = git(root, "ls-files", "--cached", "--others", "--exclude-standard", "-z").split("\0")
    files = {root / name for name in names if (root / name).is_file()}
    present = files | {folder for file in files for folder in file.parents}
    for page in sorted(file for file in files if file.suffix == ".md"):
        for link in links(page):
            address = urlsplit(link)
            if address.scheme or address.netloc:
                continue
            target = (page.parent / unquote(address.path)).resolve() if address.path else page
            exists = target in present and target.is_relative_to(root)
            if exists and address.fragment:
                text = target / "README.md" if target.is_dir() else target
                exists = text.suffix != ".md" or unquote(address.fragment) in anchors(text)
            if not exists:
                yield f"{page.relative_to(root)}: {link}"


def test_no_link_is_dead():
    assert list(dead_links(ROOT.resolve())) == []


def test_dead_links_are_found(tmp_path):
    good = "[a](b.md#portyaml) [a](b.md#portyaml-1) [a](#top) [a](../docs) `[a](code)`"
    bad = '[a](b.md#hidden) ![a](c.png) [a](#no) [a](ignored) [a](../..) <img src="d.png">'
    other = "# `port.yaml`\n# port.yaml\n```\n# hidden\n```\n"
    files = {"docs/a.md": f"# Top\n{good} {bad}", "docs/b.md": other, "docs/ignored": ""}
    git(write(tmp_path, files | {".gitignore": "ignored"}), "init")
    dead = ["b.md#hidden", "c.png", "#no", "ignored", "../..", "d.png"]
    assert list(dead_links(tmp_path)) == [f"docs/a.md: {link}" for link in dead]
