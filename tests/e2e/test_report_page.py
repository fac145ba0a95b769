"""The page, in two browsers. Every test also holds that it logs no error and makes no request."""

import pytest
import report_pages
from browser import DOWN, END, ENTER, ESCAPE, RIGHT, TAB, Chromium, Firefox
from report_pages import LONG_FOLDER
from result_files import every_status

from harness import Clport

ROWS = "#matrix tbody th"
PLACES = "#entries .headline code"


@pytest.fixture(scope="module", params=[Chromium, Firefox])
def browser(request, tmp_path_factory):
    started = request.param(tmp_path_factory.mktemp("browser"))
    with started.driver:
        yield started


@pytest.fixture
def page(browser):
    yield browser
    assert browser.complaints() == []


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Gives the page that a function of report_pages makes, once for all tests."""
    pages = {}

    def page_of(name):
        if name not in pages:
            clport = Clport(tmp_path_factory.mktemp(name) / "project")
            getattr(report_pages, name)(clport)
            pages[name] = clport.folder / "page.html"
        return pages[name]

    return page_of


def answers(page):
    return [" ".join(pair) for pair in zip(page.texts("#outlooks b"), page.texts("#outlooks .chip"), strict=True)]


def test_the_first_screen_answers_three_questions(page, made):
    page.open(made("linted"))
    assert "1 of 2 programs fails on cl1.2-min and cl3.0-min." in page.text("h1")
    assert answers(page) == [
        "cl1.2-min ✕ No",
        "cl1.2-max ○ Partly checked",
        "cl3.0-min ✕ No",
        "cl3.0-max ○ Partly checked",
    ]
    assert "double-literal" in page.text("#causes") and "0.5f" in page.text("#causes")
    assert page.texts("#gaps .share") == ["lint 2", "build none", "run none", "simulate none"]
    assert "1 kernel not checked: no variant or target takes #if N > 3" in page.text("#gaps")
    assert all(page.is_in_view(f"{card} > :last-child") for card in ("#outlooks", "#causes", "#gaps"))
    assert page.texts(ROWS) == ["src/blur.cl", "src/copy.cl"]
    assert len(page.texts("#entries .entry")) == 1


def test_each_target_has_its_own_answer(page, made):
    page.open(made("columns"))
    assert answers(page) == [
        "strict ✕ No",
        "lax ! Has warnings",
        "clean ✓ No fault found",
        "lost ? Not known",
        "idle ○ Not known",
        "An absent device ? Not known",
    ]
    page.open(made("incomplete"))
    assert answers(page) == ["cl1.2-min ? Not known"]
    page.choose("status", "failing")
    assert page.text("#other-failures") == "The run fails, since shard 2 of 2 is missing."


def test_a_cell_opens_its_finding(page, made):
    page.open(made("linted"))
    page.click("#matrix a.fail")
    assert page.texts("#panel mark") == ["0.5", "HALF"]
    assert page.text("#panel .added code").endswith("#define HALF 0.5f")
    assert page.text("#panel .removed code").endswith("#define HALF 0.5")
    assert page.texts("#panel .c-keyword") and page.text("#panel .explanation")
    assert page.text("#panel .command pre").endswith("clport lint src --only lint:src/blur.cl@cl1.2-min")


def test_the_command_says_where_to_run_it(page, made):
    page.open(made("linted"))
    page.click("#matrix a.fail")
    assert page.text("#panel .folder") == "In my app of the Git checkout:"
    command = page.value("document.querySelector('#panel .command pre').textContent")
    assert "1 failed" in report_pages.run_in_shell(command, made("linted").parent)


@pytest.mark.parametrize("opener", ["#causes .instance", "#entries .entry"])
def test_back_closes_a_finding_and_a_link_opens_it(page, made, opener):
    before = page.driver.current_url
    page.open(made("linted"))
    page.click(opener)
    link, place = page.value("[location.hash, scrollY]")
    page.driver.back()
    page.wait("!document.querySelector('dialog').open")
    assert page.value("[location.hash, scrollY]") == ["", pytest.approx(place, abs=1)]
    page.driver.forward()
    page.wait("document.querySelector('dialog').open")
    page.click("#panel a.chip")
    page.close_panel()
    page.driver.back()
    assert page.driver.current_url == before
    page.open(made("linted"), link)
    assert page.texts("#panel .headline code") == ["src/blur.cl:1:27"]
    page.open(made("linted"), "#finding=gone")
    assert "does not hold" in page.text("#panel")


@pytest.mark.parametrize("width", [1280, 360])
def test_the_mark_and_the_fix_of_a_long_line_are_in_view(page, made, width):
    page.open(made("long_line"), width=width)
    page.click("#entries .entry")
    assert page.texts("#panel :is(mark, del, ins)") == ["0.25", "0.25", "0.25f"]
    assert page.is_in_view("#panel mark") and page.is_in_view("#panel ins")


def test_the_comparison_puts_differences_first(page, made):
    page.open(made("linted"))
    rows = page.texts("#comparison tbody tr")
    assert "cl_khr_fp64 no yes no yes" in rows and "Address bits 32 64 64 64" in rows
    assert not any(row.startswith("Images") for row in rows)
    page.click("#comparison summary")
    assert "Images yes yes yes yes" in page.texts("#comparison tbody tr")


def test_every_status_has_its_own_sign_and_devices_are_told_from_targets(page, made):
    page.open(made("statuses"))
    assert len({text[0] for text in page.texts("#matrix td a")}) == len(every_status())
    assert page.text("#matrix .names .target").startswith("cl1.2-min")
    assert page.text("#matrix .names .device").startswith("gpu")
    assert page.find("#matrix a.skip").get_attribute("title") == "lint on cl1.2-min: skipped\nneeds cl_khr_fp16"
    page.click("#matrix a.skip")
    assert "skipped" in page.text("#panel") and "needs cl_khr_fp16" in page.text("#panel")
    page.close_panel()
    page.click("#matrix a.crash")
    assert page.text("#panel .log") == "last words"


@pytest.mark.parametrize(
    ("name", "value", "rows", "findings"),
    [
        ("status", "skip", ["skip.cl"], 0),
        ("status", "failing", ["fail.cl", "crash.cl", "slow.case.toml", "lost.case.toml", "bare.cl"], 5),
        ("stage", "build", ["crash.cl"], 1),
        ("rule", "double-literal", ["fail.cl", "known.cl", "pitfall.cl"], 3),
        ("on", "gpu", ["crash.cl", "slow.case.toml", "lost.case.toml"], 3),
    ],
)
def test_filters(page, made, name, value, rows, findings):
    page.open(made("statuses"))
    page.choose(name, value)
    assert (page.texts(ROWS), len(page.texts(PLACES))) == (rows, findings)
    page.open(made("statuses"), page.value("location.hash"))
    assert page.texts(ROWS) == rows
    page.click("#clear")
    assert len(page.texts(ROWS)) == len(every_status())


def test_the_keyboard_is_enough(page, made):
    page.open(made("linted"))
    page.press("/", "BLUR write 0.5f")
    assert page.texts(ROWS) == ["src/blur.cl"]
    page.press("x")
    assert page.texts(ROWS) == page.texts(PLACES) == []
    page.click("#clear")
    page.find("#matrix td a").send_keys(RIGHT)
    page.press(DOWN, ENTER)
    assert page.text("#panel .command pre").endswith("lint:src/copy.cl@cl1.2-max")
    page.press(ESCAPE)
    page.wait("!location.hash.includes('=')")
    assert page.value("document.activeElement.ariaLabel") == "lint on cl1.2-max: passed"


def test_one_target_shows_only_what_holds_there(page, made):
    page.open(made("columns"))
    assert page.texts("#entries .headline .standing") == ["✕ error"] * 3
    page.choose("on", "lax")
    assert page.text("h1").endswith("No failure on 1 target.")
    assert page.texts("#verdict .chip") == ["! 1 passed with warnings", "✓ 1 passed"]
    assert page.texts("#causes h3") == ["m-pi 1 finding, failing no check"]
    assert page.texts("#matrix .names b") == ["lax"] and len(page.texts("#matrix td a")) == 2
    assert page.texts("#entries .headline .standing") == ["! warning"]
    assert page.texts("#matrix-count, #findings-count") == ["2 checks on lax", "1 finding on lax"]
    assert page.texts("#omissions details") == []
    page.click("#entries .entry")
    assert page.texts("#panel .note p") == ["a.cl:2 on lax"] and len(page.texts("#panel a.chip")) == 1


@pytest.mark.parametrize(
    ("link", "part"), [("#rule=double-literal", "#entries .entry"), ("#status=skip", "#matrix a.skip")]
)
def test_a_link_with_a_filter_opens_the_filtered_list(page, made, link, part):
    page.open(made("statuses"), link, width=360)
    assert page.is_in_view(part) and not page.is_in_view("#verdict h1")


@pytest.mark.parametrize("name", ["on", "rule", "stage", "status", "change"])
def test_a_link_to_what_the_report_lacks_gives_a_message(page, made, name):
    page.open(made("columns"), f"#{name}=nonesuch")
    assert page.is_in_view("#unknown h1") and "“nonesuch”" in page.text("h1")
    assert page.texts("#verdict, #matrix, #findings") == []
    page.click("#unknown a")
    assert len(page.texts(ROWS)) == 2


def test_tab_stops_a_few_times_in_each_part(page, made):
    page.open(made("large"))
    page.value(
        "window.parts = [], addEventListener('focusin', e => parts.push(e.target.closest('section, form, header').id))"
    )
    page.find("nav a").send_keys(TAB * 30)
    parts = page.value("parts")
    parts = parts[: parts.index("kernels") + 1]
    assert {"outlooks", "causes", "matrix", "findings"} < set(parts)
    assert max(parts.count(part) for part in parts if part not in ("top", "filters")) <= 3
    page.find("#entries a").send_keys(DOWN)
    assert page.value("document.activeElement.querySelector('code').textContent") == "k001.cl"
    page.press(END)
    assert page.value("document.activeElement.matches('#entries > :last-child')")


def test_pictures(page, made):
    page.open(made("pictures"))
    assert page.texts("#times td:first-child") == ["gpu · N=1 · copy", "gpu · N=1 · map", "cpu · copy", "cpu · map"]
    page.click("#matrix td a")
    assert page.texts("#panel .padding + text") == ["padding"]
    assert page.texts("#panel .first + text") == ["≠ position"] * 2
    page.close_panel()
    page.click("#matrix tbody tr:last-child a")
    shapes = [".histogram .within", ".histogram .beyond", ".limit", ".error-map .beyond", ".drift circle", ".times"]
    assert [len(page.texts(f"#panel {shape}")) for shape in shapes] == [3, 2, 1, 2, 3, 4]


def test_a_real_run_and_layout_are_drawn(page, made):
    page.open(made("run_and_layout"))
    assert page.texts("#times .times")
    page.click("#matrix a.fail")
    assert "≠ at" in page.texts("#panel .first + text")
    assert page.value("document.querySelector('#panel .byte-map').getBoundingClientRect().bottom < innerHeight")
    page.open(made("run_and_layout"), "#q=k.case")
    page.click("#entries .entry")
    assert page.value("[...document.querySelectorAll('.error-map .beyond')].map(e => e.y.baseVal.value)") == [7] * 16


def test_a_wrong_result_is_shown_by_its_own_tolerance(page, made):
    page.open(made("simulated"), "#q=abs.case")
    page.click("#entries .entry")
    cells = page.texts("#panel .mismatches td")
    assert cells == ["y[2]", "1003", "1000", "the worst", "y[1]", "0.25", "0", ""]
    assert "multiple of the tolerance" in page.text("#panel figcaption")
    assert page.texts("#panel .histogram .beyond") == ["1 element, 1 wrong"] * 2
    colour = "getComputedStyle(document.querySelector(arguments[0]))"
    assert page.value(f"{colour}.fill", ".histogram .beyond") == page.value(f"{colour}.color", ".wrong")


@pytest.mark.parametrize(
    ("file", "sides", "marked"),
    [
        ("local.cl", ["work-item 0 reads t[63]", "work-item 63 writes t[63]"], ["4", "3"]),
        ("global.cl", ["work-item 1 writes y[1]", "work-item 0 reads y[1]"], ["3", "2"]),
    ],
)
def test_a_race_is_its_two_accesses_side_by_side(page, made, file, sides, marked):
    page.open(made("simulated"), f"#rule=data-race&q={file}")
    page.click("#entries .entry")
    assert page.texts("#panel .race > div > p:first-child") == sides
    assert page.texts("#panel .race .here .gutter") == marked
    assert len(set(page.value("[...document.querySelectorAll('.race > div')].map(e => e.offsetTop)"))) == 1


def test_a_hazard_names_its_freedom(page, made):
    page.open(made("simulated"), "#q=divide.cl+only")
    page.click("#entries .entry")
    assert "freedom" in page.text("#panel .explanation") and "](" not in page.text("#panel .explanation")
    assert "It depends on accuracy." in page.text("#panel .hazard")
    assert page.texts("#panel .hazard .pair p") == [
        "✓ right where",
        "division is correctly rounded",
        "✕ wrong where",
        "division is off by 2.5 ULP, as the specification allows",
    ]


def test_kernels_show_their_stages_and_what_was_left_out(page, made):
    page.open(made("linted"))
    assert page.texts("#kernels .kernel-row b") == ["wide", "k", "k"]
    assert page.texts("#kernels .kernel-row:last-child .chip") == ["● lint", "○ no build", "○ no run", "○ no simulate"]
    page.click("#kernels .kernel-row")
    assert "not checked: no variant or target takes #if N > 3" in page.text("#panel")
    page.close_panel()
    page.click("#omissions summary")
    assert page.text("#omissions details[open] p").startswith("wide (src/copy.cl:3) To check it: matrix = { N =")


def test_a_kernel_shows_the_lines_that_no_launch_ran(page, made):
    page.open(made("simulated"), "#q=rare")
    assert "1 line that no made-up launch ran" in page.text("#gaps")
    assert page.text("#kernels .kernel-row").endswith("2 of 3 lines run")
    page.click("#kernels .kernel-row")
    assert page.texts("#panel .unrun code") == ["y[1] = 2;"]


def test_the_vendors_registers_and_spills(page, made):
    page.open(made("resources"))
    assert page.texts("#resources td a") == ["heavy", "light", "light"]
    assert page.texts("#resources .chip") == ["! 12"] and "1 kernel spills" in page.text("#outlooks")
    page.choose("on", "intel-offline")
    assert page.texts("#resources td") == ["light", "intel-offline", "8", "–", "0", "0", "0", "32", "256", "a.cl"]


def test_against_shows_what_is_new_and_what_was_fixed(page, made):
    page.open(made("changed"))
    changes = [page.texts(f"#{kind} code") for kind in ("new", "worse", "fixed", "unchecked")]
    assert changes == [["broken.cl:2:9"], ["spread.cl:2:11"], ["mended.cl:2:9"], ["dropped.cl:2:9"]]
    assert "it involves 3 lines, up from 2" in page.text("#worse")
    page.click("#new h3 a")
    assert page.texts(PLACES) == ["broken.cl:2:9"]
    page.click("#worse h3 a")
    assert page.texts(PLACES) == ["spread.cl:2:11"]
    page.click("#changes h2 a")
    assert page.texts(ROWS) == ["broken.cl", "mended.cl"]


def test_users_text_stays_text(page, made):
    page.open(made("hostile"))
    page.click("#causes h3 a")
    assert len(page.texts(PLACES)) == 1
    page.click("#matrix td a")
    for part in ("h1", ROWS, "#panel .message", "#panel .here", "#panel .log", "#panel .explanation"):
        assert "</script><img src=x onerror=alert(1)>" in page.text(part)
    assert "{{7*7}}" in page.text("h1") and "␛" in page.text("h1")
    assert page.value("document.images.length") == 0


def test_a_phone_needs_no_sideways_scrolling(page, made):
    page.open(made("wide"), width=360)
    assert LONG_FOLDER in page.text("#causes")
    assert page.value("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_light_or_dark_follows_the_system_until_one_is_chosen(page, made):
    ground = "getComputedStyle(document.body).backgroundColor"
    page.open(made("nothing"))
    light = page.value(ground)
    page.open(made("nothing"), scheme="dark")
    dark = page.value(ground)
    page.click("#theme [value=light]")
    assert page.value(ground) == light != dark
    page.open(made("nothing"), scheme="dark")
    assert page.value(ground) == light
    page.click("#theme [value='']")
    assert page.value(ground) == dark


def test_a_large_report_is_compressed_and_loses_nothing(page, made):
    assert made("large").stat().st_size < 500_000
    page.open(made("large"))
    assert (len(page.texts(ROWS)), len(page.texts(PLACES))) == (100, 30)
    page.click("#more-rows")
    page.click("#matrix tbody tr:last-child a")
    assert page.text("#panel .log").startswith("log of 299 ")


def test_omissions_that_differ_only_in_their_remedies_are_counted_together(page, made):
    page.open(made("large"))
    assert page.texts("#gaps li b") == ["300 checks did not finish", "300 kernels not checked:"]


def test_a_report_of_nothing(page, made):
    page.open(made("nothing"))
    assert "Nothing was checked" in page.text("h1") and "Not known" in page.text("#outlooks")
