"""The page, in a browser. Every test also holds that it logs no error and makes no request."""

import shutil

import pytest
from browser import Page, start_chromium
from result_files import check, every_status, finding, layout_check, run_check, write_hostile_results, write_results

ENTER, ESCAPE, RIGHT, DOWN = "\ue007", "\ue00c", "\ue014", "\ue015"
ROWS = "#matrix tbody th"
PLACES = "#entries .headline code"


@pytest.fixture(scope="module")
def chromium():
    with start_chromium() as started:
        yield started


@pytest.fixture
def page(chromium):
    opened = Page(chromium)
    yield opened
    assert opened.complaints() == []


def report(clport, *arguments):
    assert clport("report", *arguments, "-o", "page.html").status == 0
    return clport.folder / "page.html"


@pytest.fixture
def statuses(clport):
    return report(clport, write_results(clport, "a.json", *every_status()))


@pytest.fixture
def linted(clport):
    """Made when the sources are gone."""
    clport.write("src/blur.cl", "/* é😀 */ #define HALF 0.5\nkernel void k(global float* x) {\n  x[0] *= HALF;\n}")
    clport.write("src/copy.cl", "kernel void k(global float* x) { x[0] = x[1]; }")
    clport("lint", "src", "--results", "a.json")
    shutil.rmtree(clport.folder / "src")
    return report(clport, "a.json")


def test_the_first_screen_says_where_it_breaks_and_what_to_change(page, linted):
    page.open(linted)
    assert "1 of 2 programs fails on cl1.2-min and cl3.0-min." in page.text("h1")
    assert "double-literal" in page.text("#causes") and "0.5f" in page.text("#causes")
    assert page.value("document.querySelector('#matrix td a').getBoundingClientRect().bottom < innerHeight")
    assert page.texts(ROWS) == ["src/blur.cl", "src/copy.cl"]
    assert len(page.texts("#entries .entry")) == 1


def test_a_cell_opens_its_finding(page, linted):
    page.open(linted)
    page.click("#matrix a.fail")
    assert page.texts("#panel mark") == ["0.5", "HALF"]
    assert page.text("#panel .added code").endswith("#define HALF 0.5f")
    assert page.text("#panel .removed code").endswith("#define HALF 0.5")
    assert page.texts("#panel .c-keyword") and page.text("#panel .explanation")
    assert page.text("#panel .command pre") == "clport lint src --only lint:src/blur.cl@cl1.2-min"


def test_a_link_leads_to_one_finding(page, linted):
    page.open(linted)
    page.click("#causes .instance")
    link = page.value("location.hash")
    page.chromium.back()
    page.wait("!document.querySelector('dialog').open")
    page.open(linted, link)
    assert page.texts("#panel .headline code") == ["src/blur.cl:1:27"]
    page.open(linted, "#finding=gone")
    assert "does not hold" in page.text("#panel")


def test_the_comparison_puts_differences_first(page, linted):
    page.open(linted)
    rows = page.texts("#comparison tbody tr")
    assert "cl_khr_fp64 no yes no yes" in rows and "Address bits 32 64 64 64" in rows
    assert not any(row.startswith("Images") for row in rows)
    page.click("#comparison summary")
    assert "Images yes yes yes yes" in page.texts("#comparison tbody tr")


def test_every_status_has_its_own_sign_and_devices_are_told_from_targets(page, statuses):
    page.open(statuses)
    assert len({text[0] for text in page.texts("#matrix td a")}) == len(every_status())
    assert page.text("#matrix .names .target").startswith("cl1.2-min")
    assert page.text("#matrix .names .device").startswith("gpu")
    assert page.find("#matrix a.skip").get_attribute("title") == "lint on cl1.2-min: skipped\nneeds cl_khr_fp16"
    page.click("#matrix a.skip")
    assert "skipped" in page.text("#panel") and "needs cl_khr_fp16" in page.text("#panel")
    page.click("#close")
    page.click("#matrix a.crash")
    assert page.text("#panel .log") == "last words"


@pytest.mark.parametrize(
    ("name", "value", "rows", "findings"),
    [
        ("status", "skip", ["skip.cl"], 0),
        ("stage", "build", ["crash.cl"], 1),
        ("rule", "double-literal", ["fail.cl", "known.cl", "pitfall.cl"], 3),
        ("on", "gpu", ["crash.cl", "slow.case.toml", "lost.case.toml"], 3),
    ],
)
def test_filters(page, statuses, name, value, rows, findings):
    page.open(statuses)
    page.click(f"[name={name}] [value='{value}']")
    assert (page.texts(ROWS), len(page.texts(PLACES))) == (rows, findings)
    page.open(statuses, page.value("location.hash"))
    assert page.texts(ROWS) == rows
    page.click("#clear")
    assert len(page.texts(ROWS)) == len(every_status())


def test_the_keyboard_is_enough(page, linted):
    page.open(linted)
    page.press("/", "BLUR double")
    assert page.texts(ROWS) == ["src/blur.cl"]
    page.press("x")
    assert page.texts(ROWS) == page.texts(PLACES) == []
    page.click("#clear")
    page.find("#matrix td a").send_keys(RIGHT)
    page.press(DOWN, ENTER)
    assert page.text("#panel .command pre").endswith("lint:src/copy.cl@cl1.2-max")
    page.press(ESCAPE)
    page.wait("!location.hash")
    assert page.value("document.activeElement.ariaLabel") == "lint on cl1.2-max: passed"


def test_pictures(page, clport):
    page.open(report(clport, write_results(clport, "a", layout_check(), run_check("gpu", "N=1"), run_check("cpu", ""))))
    assert page.texts("#times td:first-child") == ["gpu · N=1 · copy", "gpu · N=1 · map", "cpu · copy", "cpu · map"]
    page.click("#matrix td a")
    assert page.texts("#panel .padding + text") == ["padding"]
    assert page.texts("#panel .first + text") == ["≠ position"] * 2
    page.click("#close")
    page.click("#matrix tbody tr:last-child a")
    shapes = [".histogram .within", ".histogram .beyond", ".limit", ".error-map .beyond", ".drift circle", ".times"]
    assert [len(page.texts(f"#panel {shape}")) for shape in shapes] == [3, 2, 1, 2, 3, 4]


def test_a_real_run_and_layout_are_drawn(page, clport, pocl):
    clport.write("host.h", "typedef struct { int id; float at[4]; } Body;")
    clport.write(
        "k.cl",
        """
        typedef struct { int id; float4 at; } Body;
        kernel void move(global Body* b) { b->at += 1; }
        kernel void ones(global float* y) { y[get_global_id(1) * 16 + get_global_id(0)] = get_global_id(1) < 7; }
        """,
    )
    case = 'source = "k.cl"\nkernel = "ones"\nglobal = [16, 8]\nargs.y.count = 128\nexpect.y.fill = 1'
    clport.write("k.case.toml", case)
    clport("check", "--device", pocl, "--host", "host.h", "--html", "page.html")
    page.open(clport.folder / "page.html")
    assert "≠ at" in page.texts("#entries .first + text")
    assert page.texts("#entries .histogram") and page.texts("#times .times")
    assert page.value("[...document.querySelectorAll('.error-map .beyond')].map(e => e.y.baseVal.value)") == [7] * 16
    page.click("#matrix a.fail")
    assert page.value("document.querySelector('#panel .byte-map').getBoundingClientRect().bottom < innerHeight")


def test_against_shows_what_is_new_and_what_was_fixed(page, clport):
    def lint(results, **bodies):
        for name, body in bodies.items():
            clport.write(f"{name}.cl", f"kernel void k(global float* x) {{\n{body}\n}}")
        clport("lint", *(f"{name}.cl" for name in bodies), "--results", results)

    bad, good = "x[0] *= 0.5;", "x[0] *= 0.5f;"
    lint("old.json", moved=bad, mended=bad, broken=good, dropped=bad)
    lint("new.json", moved="\n\n" + bad, mended=good, broken=bad)
    page.open(report(clport, "new.json", "--against", "old.json"))
    changes = [page.texts(f"#{kind} code") for kind in ("new", "fixed", "unchecked")]
    assert changes == [["broken.cl:2:9"], ["mended.cl:2:9"], ["dropped.cl:2:9"]]
    page.click("#new h3 a")
    assert page.texts(PLACES) == ["broken.cl:2:9"]
    page.click("#changes h2 a")
    assert page.texts(ROWS) == ["broken.cl", "mended.cl"]


def test_users_text_stays_text(page, clport):
    hostile = write_hostile_results(clport, "a.json")
    page.open(report(clport, hostile, "--against", write_results(clport, "old.json")))
    page.click("#causes h3 a")
    assert len(page.texts(PLACES)) == 1
    page.click("#matrix td a")
    for part in ("h1", ROWS, "#panel .message", "#panel .here", "#panel .log", "#panel .explanation"):
        assert "</script><img src=x onerror=alert(1)>" in page.text(part)
    assert "{{7*7}}" in page.text("h1") and "␛" in page.text("h1")
    assert page.value("document.images.length") == 0


def test_a_phone_and_the_dark(page, clport):
    long = check("fail", "folder/" * 20 + "a.cl", findings=[finding(message="x" * 300)])
    file = report(clport, write_results(clport, "a.json", *every_status(), long, layout_check(), run_check("gpu", "")))
    ground = "getComputedStyle(document.body).backgroundColor"
    page.open(file, width=360)
    assert page.value("document.documentElement.scrollWidth <= innerWidth")
    light = page.value(ground)
    page.open(file, scheme="dark")
    assert page.value(ground) != light
    page.click("#theme")
    assert page.value(ground) == light


def test_a_large_report_is_compressed_and_loses_nothing(page, clport):
    checks = [check("crash", f"k{n:03}.cl", log=f"log of {n}\n" + "noise " * 2000) for n in range(300)]
    file = report(clport, write_results(clport, "a.json", *checks))
    assert file.stat().st_size < 500_000
    page.open(file)
    assert (len(page.texts(ROWS)), len(page.texts(PLACES))) == (100, 50)
    page.click("#more-rows")
    page.click("#matrix tbody tr:last-child a")
    assert page.text("#panel .log").startswith("log of 299 ")


def test_a_report_of_nothing(page, clport):
    page.open(report(clport, write_results(clport, "a.json")))
    assert "Nothing was checked" in page.text("h1")
