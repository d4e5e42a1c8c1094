from harness.report.site import pages
from harness.report.site.folder import publish
from harness.workflows.audit import audit_with_pictures


def render(suite, results):
    return pages.render(suite, results, map(audit_with_pictures, suite.problems.values()))


def write_site(suite, results, folder):
    publish(render(suite, results), folder)
