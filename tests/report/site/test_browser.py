"""Drives the site, opened from disk, in headless Chromium."""

import json
import os
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from harness.model.results import MetricResult, PortInfo, Result, Status
from harness.suite.loader import load_suite
from tests.report.site.support import write_site


@pytest.fixture(scope="module")
def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        stop = pytest.fail if "CONFORM_TEST_ALL" in os.environ else pytest.skip
        stop("Chromium is absent: apt-get install chromium chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.add_argument("--no-sandbox")  # its sandbox cannot start as root, or in a container
    options.add_argument("--disable-dev-shm-usage")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Reader:
    def __init__(self, browser, folder):
        self.browser, self.top = browser, folder.as_uri() + "/"

    def open(self, address, width=1280, scripts=True):
        self.browser.get("about:blank")
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.browser.get(self.top + address)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return next(element for element in self.all(selector) if element.is_displayed())

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def at(self, address):
        """The panels on show, once the browser has reached the address."""
        WebDriverWait(self.browser, 30).until(lambda b: b.current_url == self.top + address)
        return [
            panel.get_attribute("id") for panel in self.all(".panels > *") if panel.is_displayed()
        ]

    def requests(self):
        events = (json.loads(e["message"])["message"] for e in self.browser.get_log("performance"))
        sent = (event for event in events if event["method"] == "Network.requestWillBeSent")
        return {event["params"]["request"]["url"] for event in sent}


@pytest.fixture
def reader(chromium, suite, results, folder):
    write_site(suite, results, folder)
    reader = Reader(chromium, folder)
    chromium.get("about:blank")
    reader.requests()
    chromium.get_log("browser")
    return reader


@pytest.fixture
def outside():
    """A server that hostile text points at, and the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.mark.parametrize("scripts", [True, False])
def test_tabs_and_the_variant_switch(reader, scripts):
    reader.open("programs/mean.html", scripts=scripts)
    assert [tab.text.split()[0] for tab in reader.all(".tabs a")] == ["Perl", "Prolog", "R"]
    assert reader.at("programs/mean.html") == ["perl"]
    assert reader.one(".notes em").text == "scalars"
    reader.one(".tabs [href='#r']").click()
    assert reader.at("programs/mean.html#r") == ["r"]
    reader.one(".program [href='#r-builtin']").click()
    assert reader.at("programs/mean.html#r-builtin") == ["r-builtin"]
    assert reader.one(".code").text == "mean(x)"
    reader.browser.back()
    assert reader.at("programs/mean.html#r") == ["r"]


def test_two_programs_stand_side_by_side(reader):
    reader.open("programs/mean.html#r")
    Select(reader.one("select")).select_by_visible_text("Perl")
    assert reader.at("programs/mean.html#r,perl") == ["r", "perl"]
    left, right = reader.one("#r").rect, reader.one("#perl").rect
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]
    reader.one(".compare button").click()
    reader.one(".program [href='#r-builtin']").click()
    assert reader.at("programs/mean.html#perl,r-builtin") == ["perl", "r-builtin"]
    Select(reader.one("select")).select_by_value("")
    assert reader.at("programs/mean.html#perl") == ["perl"]


def test_an_address_restores_its_view(reader):
    for address, panels in {
        "programs/mean.html#r-builtin,prolog": ["r-builtin", "prolog"],
        "programs/mean.html#r,r": ["r"],
        "programs/mean.html#%,unknown": ["perl"],
        "problems/mean.html#signed": ["signed"],
        "ports/prolog.html#mean/small": ["mean/small"],
        "ports/prolog.html": ["mean/signed"],
    }.items():
        reader.open(address)
        assert reader.at(address) == panels


def test_the_keyboard_moves_through_tabs_and_cells(reader):
    reader.open("programs/mean.html")
    reader.one(".tabs a").send_keys(Keys.RIGHT)
    assert reader.at("programs/mean.html#prolog") == ["prolog"]
    reader.press(Keys.END, Keys.RIGHT, Keys.LEFT)
    assert reader.at("programs/mean.html#r") == ["r"]
    assert reader.one("[role=tab][aria-selected=true]") == reader.browser.switch_to.active_element
    reader.press(Keys.TAB)
    assert reader.one("select") == reader.browser.switch_to.active_element

    reader.open("index.html")
    [stop] = reader.all(".matrix a[tabindex='0']")
    stop.send_keys(Keys.UP)
    reader.press(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT, Keys.DOWN, Keys.ENTER)
    assert reader.at("ports/prolog.html#mean/signed") == ["mean/signed"]


@pytest.mark.parametrize("scripts", [True, False])
def test_a_failing_cell_opens_to_its_numbers(reader, scripts):
    reader.open("index.html", scripts=scripts)
    cell = reader.one(".matrix a.bad")
    assert cell.text == "≠"
    assert cell.accessible_name == "Prolog, mean/signed: mismatch"
    cell.click()
    assert reader.at("ports/prolog.html#mean/signed") == ["mean/signed"]
    assert reader.one(".wrong").text.endswith("mean 1.0 2.000000 ± 0.0001 10,000×")
    assert "dropping the sign" in reader.one(".callout").text
    assert reader.one(".log").text == "Warning: singleton variable"


def test_no_page_is_wider_than_a_phone(reader, folder):
    for page in folder.rglob("*.html"):
        reader.open(page.relative_to(folder).as_posix(), width=360)
        assert reader.browser.execute_script("return document.body.scrollWidth") <= 360, page.name


def test_hostile_text_stays_text_and_nothing_is_fetched(reader, suite, results, folder, outside):
    url, asked = outside
    text = f"\"'></pre></title><img class=evil src={url}/a><script class=evil>ran=1</script>"
    program = suite.ports["perl"].programs["mean"].folder
    (program / "main.pl").write_text(text)
    (program / "notes.md").write_text(
        f"{text}\n\n![a]({url}/b) [a](javascript:ran=1) $\\text{{{text}}}\\href{{{url}}}{{x}}$"
    )
    metrics = (MetricResult(text, text, text, False, text),)
    hostile = Result(text, text, text, Status.CRASH, metrics=metrics, message=text, log=text)
    both = replace(results, ports={text: PortInfo(text, text)}, results=(*results.results, hostile))
    write_site(load_suite(suite.root), both, folder)

    for page in folder.rglob("*.html"):
        reader.open(page.relative_to(folder).as_posix())
        assert not reader.all(".evil, [href^='javascript'], math [href]"), page.name
        assert reader.browser.execute_script("return window.ran") is None
    reader.open("programs/mean.html#perl")
    assert reader.one(".code").text == text
    reader.open("index.html")
    reader.browser.get(reader.one(".failures a").get_attribute("href"))
    assert reader.one(".log").text == text

    requests = reader.requests()
    assert reader.top + "badge.svg" in requests
    assert all(request.startswith(reader.top) for request in requests)
    assert reader.browser.get_log("browser") == []  # no script error, and nothing had to be blocked
    assert asked == []


def test_the_policy_blocks_what_escaping_might_miss(reader, folder, outside):
    url, asked = outside
    page = folder / "index.html"
    slipped = f"<img src={url}/a><script>ran=1</script></main>"
    page.write_text(page.read_text("utf-8").replace("</main>", slipped), "utf-8")
    reader.open("index.html")
    assert reader.browser.execute_script("return window.ran") is None
    assert asked == []
