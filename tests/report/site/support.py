import html
import posixpath
import re

from harness.report.site import pages
from harness.report.site.folder import publish
from harness.workflows.audit import audit_with_pictures


def render(suite, results):
    return pages.render(suite, results, map(audit_with_pictures, suite.problems.values()))


def write_site(suite, results, folder):
    publish(render(suite, results), folder)


def words(page: bytes) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.decode())).split())


def dead_links(site: dict[str, bytes]) -> list[str]:
    dead = []
    for name in (name for name in site if name.endswith(".html")):
        for link in re.findall(r' (?:href|src|srcset)="([^"]*)"', site[name].decode()):
            path, _, anchor = link.partition("#")
            target = posixpath.normpath(posixpath.join(name, "..", path)) if path else name
            if target not in site or (anchor and f'id="{anchor}"'.encode() not in site[target]):
                dead.append(f"{name}: {link}")
    return dead
