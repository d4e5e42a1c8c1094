import math
import re

import pytest

from harness.model.results import MetricResult, Result, Status
from harness.reference import Chart, Series
from harness.report.site.gauges import gauge, plus_minus
from harness.report.site.highlight import highlighted, lexer_for, stored_highlighting
from harness.report.site.names import legible, slug
from harness.report.site.pictures import draw
from harness.report.site.prose import article, prose
from harness.report.site.times import duration, rankings
from harness.suite.loader import load_suite
from tests.repositories import repository


def test_slugs_are_safe_and_distinct():
    names = [
        "c++",
        "C++",
        "../c",
        "/c",
        "c.",
        "",
        ".",
        "..",
        "nul",
        "a,b",
        "é",
        "\ud800",
        "x" * 999,
    ]
    slugs = [slug(name) for name in names]
    assert slugs[0] == "c++"
    assert len({*slugs, *map(slug, slugs[1:])}) == 2 * len(names) - 1
    assert all(s.isascii() and 0 < len(s) <= 64 and not set(s) & set("./\\,#?%") for s in slugs)


def test_control_codes_show_and_code_is_untouched():
    assert legible("a\u202eb\0\r\n") == "a\\u202eb\\x00\n"
    assert legible("f\n  :: ⍵ ##[") == "f\n  :: ⍵ ##["


@pytest.mark.parametrize(
    ("actual", "allowed", "words", "fill"),
    [
        ("1.00", "0.1", "exact", 0),
        ("1.05", "0.1", "50%", 0.5),
        ("1.0001", "0.1", "< 1%", 0.001),
        ("1.25", "0.1", "2.5×", 1),
        ("3", "0.1", "20×", 1),
        ("1e9999", "0.1", "> 1,000,000×", 1),
        ("3", "0", "off by 2", 1),
        ("3", "junk", "off by 2", 1),
        ("NaN", "0.1", "not finite", 1),
        ("-Infinity", "0.1", "not finite", 1),
        (None, "0.1", "missing", 0),
    ],
)
def test_the_error_is_a_share_of_the_tolerance(actual, allowed, words, fill):
    reading = gauge(MetricResult("m", "1", actual, False, allowed))
    assert reading.words == words
    assert reading.fill == fill


def test_tolerances_and_times_are_short():
    amounts = ["0.0000753594", "0", "1e-300", "1e999999", "junk"]
    assert [*map(plus_minus, amounts)] == ["± 0.000075", "none", "± 1e-300", "none", "none"]
    times = [0, 0.00314, 0.999, 21.4, float("nan")]
    assert [*map(duration, times)] == ["< 0.1 ms", "3.1 ms", "1 s", "21 s", "no time"]


def test_times_compare_one_case_on_a_log_scale(suite):
    times = {"a": 1.0, "b": 0.0, "c": 0.01, "d": float("inf"), "e": float("nan"), "f": -1.0}
    results = [Result(port, "mean", "signed", Status.PASS, seconds=s) for port, s in times.items()]
    results.append(Result("a", "mean", "small", Status.PASS, seconds=5))
    results.append(Result("g", "mean", "signed", Status.TIMEOUT, seconds=60))
    [ranking] = rankings(suite, results)
    places = [(result.port, ranking.place(result.seconds)) for result in ranking.results]
    assert places == [("b", "0.0%"), ("c", "50.0%"), ("a", "100.0%")]


def test_a_refusal_is_not_what_is_timed(tmp_path):
    cases = {"no": {"args": [], "fails": True}, "yes": {"args": [], "metrics": {"x": 1}}}
    suite = load_suite(repository(tmp_path, {"cases": cases}, {}, {}))
    passed = [("a", "no"), ("b", "no"), ("a", "yes")]
    [ranking] = rankings(suite, [Result(port, "p", case, Status.PASS) for port, case in passed])
    assert ranking.case == "yes"


@pytest.mark.parametrize(
    ("path", "port", "lexer"),
    [
        ("main.pl", "perl", "Perl"),
        ("main.pl", "Prolog", "Prolog"),
        ("main.m", "octave", "Octave"),
        ("main.r", "r", "S"),
        ("tools/run.sh", "perl", "Bash"),
        ("main.unheard-of", "perl", "Text only"),
    ],
)
def test_the_port_settles_a_clash_of_suffixes(path, port, lexer):
    assert lexer_for(path, [port]).name == lexer


def test_free_form_code_is_not_read_by_columns():
    lexer = lexer_for("main.cob", [])
    assert "comment" not in highlighted("IDENTIFICATION DIVISION.\n", lexer)
    assert '"comment">000100' in highlighted("000100 IDENTIFICATION DIVISION.\n", lexer)


def test_each_line_of_a_long_token_is_whole_markup():
    assert highlighted("/* <a>\nb */\n", lexer_for("a.c", [])) == (
        '<span><span class="comment">/* &lt;a&gt;</span>\n</span>'
        '<span><span class="comment">b */</span>\n</span>'
    )


@pytest.mark.parametrize("log_x", [False, True])
@pytest.mark.parametrize(
    "values", [[], [0], [5, 5], [2, 3], [1e-320, 1e299], [-1e308, 1e308], [math.nan, math.inf, 1]]
)
def test_a_chart_keeps_any_values_inside_its_frame(values, log_x):
    chart = draw(Chart("", "", "", [Series("", [(value, value) for value in values])], log_x))
    places = re.findall(r"[ML](\S+) ([^L]+)", chart.traces[0].path)
    assert all(chart.left <= float(x) <= chart.right for x, _ in [*places, *chart.x_ticks])
    assert all(chart.top <= float(y) <= chart.bottom for _, y in places)


def test_a_chart_puts_a_point_at_its_ticks():
    chart = draw(Chart("", "", "", [Series("", [(1, 0), (10, 0.2), (1000, 0.5)])], log_x=True))
    across, up = ({label: at for at, label in ticks} for ticks in (chart.x_ticks, chart.y_ticks))
    assert list(across) == ["1", "10", "100", "1,000"]
    assert f"L{across['10']} {up['0.2']}L" in chart.traces[0].path


def test_formulas_render_inside_lists():
    html = prose("1. Take $\\mu < 1$:\n\n   $$\\frac{a}{b}$$\n")
    assert "<mi>μ</mi><mo>&lt;</mo>" in html
    assert html.index("<li>") < html.index("<mfrac>") < html.index("</li>")


@pytest.mark.parametrize("text", ["$1 and $2", "$x^$", r"$\def\a{\a\a}\a$"])
def test_what_is_no_formula_stays_text(text):
    html = prose(text)
    assert "<math" not in html
    assert text.strip("$") in html


@pytest.mark.parametrize(
    ("text", "banned"),
    [
        ("<script>x</script>", "<script"),
        ("[a](javascript:x)", "<a"),
        ("[a](data:image/png;base64,AA)", "<a"),
        ("[a](//127.0.0.1/)", "<a"),
        ("[a](../other.md)", "</a"),
        ("![<i>](http://127.0.0.1/a.png)", "<i"),
        (r"$\text{<img src=x>}$", "<img"),
        (r"$\text{&#60;img src=x&#62;}$", "<img"),
        (r"$\href{javascript:x}{y}$", "href"),
        (r"$\style{color:red}{y}$", "style="),
        (r'$\hspace{1" onclick="x}$', 'onclick="'),
        ('$$x$$ (a"><img>)', "<img"),
        ("| a |\n|--:|\n| 1 |", "style="),
    ],
)
def test_markdown_smuggles_nothing(text, banned):
    assert banned not in prose(text)


def test_web_links_work():
    assert 'href="http://127.0.0.1/a"' in prose("[a](http://127.0.0.1/a)")


def test_a_readme_gives_its_title_and_lead():
    readme = article("# A *&* B\n\nThe lead.\n\n## More")
    assert readme.title == "A & B"
    assert readme.lead == "The lead."
    assert readme.body == "<h2>More</h2>\n"


def test_stored_colours_follow_the_text_the_name_and_the_port():
    sources = [("x = 1", "a.py", ()), ("x = '<'", "a.py", ()), ("x = 1", "a.txt", ())]
    sources += [("% no", "a.pl", ("prolog",)), ("% no", "a.pl", ("perl",))]
    for text, path, hints in sources * 2:
        assert stored_highlighting(text, path, hints) == highlighted(text, lexer_for(path, hints))
