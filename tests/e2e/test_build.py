import re

import pytest

from harness import ROOT, require_driver
from kernels import CLEAN, LITERAL


@pytest.fixture(params=["pocl", "rusticl", "oclgrind"])
def driver(request):
    return require_driver(request.param)


def test_a_double_literal_is_built_by_pocl_and_refused_by_rusticl(clport, pocl, rusticl):
    clport.write("tenth.cl", LITERAL)
    outcome = clport("build", "--device", pocl, "--device", rusticl)
    assert outcome.status == 1
    assert outcome.check(on="pocl-cpu")["status"] == "pass"
    assert outcome.check(on="rusticl-cpu")["status"] == "fail"
    assert outcome.places("build-warning") == [("tenth.cl", 1, LITERAL.index("0.1") + 1)]
    assert "double precision" in outcome.check(on="rusticl-cpu")["log"]


def test_a_valid_float16_kernel_passes_also_without_avx512(clport, driver):
    clport.write("wide.cl", "__kernel void wide(__global float16* x) { x[0] = sqrt(x[1]); }\n")
    for env in [{}, {"POCL_KERNELLIB_NAME": "sse2", "POCL_LLVM_CPU_NAME": "x86-64"}]:
        outcome = clport("build", "--device", driver, env=env)
        assert (outcome.status, outcome.findings()) == (0, [])


def test_errors_land_in_the_users_files_through_preludes_joins_and_includes(clport, driver):
    clport.write("a prélude.cl", b"\xef\xbb\xbf// one\r\nint first(void) { return 1 +; }")
    clport.write(
        "my headers/deep.h", "// Two lines\n// of comment.\nint second(void) { return 2 +; }\n#define THIRD (3 +)\n"
    )
    clport.write("part.cl", 'R"(\n#line 500 "other.cl"\n#include "deep.h"\n)"\n')
    clport.write("main.cl", "__kernel void k(__global int* x) {\n\tx[0] = THIRD;\n    x[1] = 4 +;\n}\n")
    clport.write(
        "clport.toml",
        """
        [[program]]
        prelude = ["a prélude.cl"]
        sources = ["part.cl", "main.cl"]
        include = ["my headers"]
        options = '-D "SPACED=1 + 2"'
        """,
    )
    outcome = clport("build", "--device", driver)
    assert outcome.places("build-error") == [
        ("a prélude.cl", 2, 29),
        ("main.cl", 3, 15),
        ("my headers/deep.h", 3, 30),
        ("my headers/deep.h", 4, 19),
    ]
    (in_macro,) = [finding for finding in outcome.findings() if finding["line"] == 4]
    assert [(note["file"], note["line"]) for note in in_macro["notes"]] == [("main.cl", 2)]


@pytest.mark.parametrize("directive", ['# 100 "made.cl" 1', "#line\t100", "#  line 100"])
def test_line_directives_do_not_move_a_finding(clport, driver, directive):
    clport.write("k.cl", directive + "\nkernel void k(global int* x) { *x = 1 +; }\n")
    assert clport("build", "--device", driver).places("build-error") == [("k.cl", 2, 40)]


def test_an_error_in_a_file_that_is_included_by_its_absolute_path(clport, driver):
    part = clport.write("part.inc", "// One.\n// Two.\nint part(void) { return 1 +; }\n")
    clport.write("k.cl", f'#include "{part}"\n' + CLEAN)
    assert clport("build", "--device", driver).places("build-error") == [("part.inc", 3, 28)]


def test_a_hint_that_the_optimiser_declines_is_no_fault(clport, driver):
    loop = "#pragma unroll\nfor (int i = 0; i < n; ++i) atomic_inc(x + i);"
    clport.write("k.cl", f"kernel void k(global int* x, int n) {{\n{loop}\n}}\n")
    outcome = clport("build", "--device", driver)
    assert (outcome.status, outcome.findings()) == (0, [])


def test_a_refusal_by_the_linker_names_its_cause(clport, pocl):
    clport.write("k.cl", "float weight(float);\nkernel void k(global float* x) { *x = weight(*x); }\n")
    (finding,) = clport("build", "--device", pocl).findings()
    assert "Cannot find symbol weight" in finding["message"]


def test_macros_with_spaces_and_quotes_reach_every_driver(clport, driver):
    clport.write("sub dir/value.h", "#define FROM_HEADER 4\n")
    clport.write(
        "sub dir/k.cl",
        """
        #include HEADER
        #if SUM != 3 || FROM_HEADER != 4 || defined(GONE)
        #error wrong
        #endif
        """
        + "        "
        + CLEAN,
    )
    outcome = clport(
        "build", "-D", "SUM=1 + 2", "-D", 'HEADER="value.h"', "--options=-DGONE -UGONE", "--device", driver
    )
    assert outcome.status == 0


def test_a_changed_header_is_seen_by_every_driver(clport, driver):
    clport.write("k.cl", '#include "h.h"\n' + CLEAN)
    clport.write("h.h", "int fine(void) { return 1; }\n")
    assert clport("build", "--device", driver).status == 0
    clport.write("h.h", "int fine(void) { return 1 }\n")
    assert clport("build", "--device", driver).status == 1


def test_a_second_checkout_shares_the_drivers_cache_and_keeps_its_own_headers(clport, pocl):
    cache, entries = clport.folder / "pocl", []
    for folder, value, status in [("a", "1", 0), ("b", "1", 0), ("c", "1 +", 1)]:
        clport.write(f"{folder}/h.h", f"int f(void) {{ return {value}; }}\n")
        file = clport.write(f"{folder}/k.cl", '#include "h.h"\n' + CLEAN)
        assert clport("build", "--device", pocl, cwd=file.parent, env={"POCL_CACHE_DIR": str(cache)}).status == status
        entries.append(set(cache.glob("*/*/program.bc")))
    assert entries[0] and entries[0] == entries[1]


def test_an_unknown_option_is_a_finding_with_the_drivers_words(clport, pocl):
    clport.write("twice.cl", CLEAN)
    (finding,) = clport("build", "--options=-cl-no-such-thing", "--device", pocl).findings()
    assert (finding["rule"], finding["file"]) == ("build-error", "twice.cl")
    assert "-cl-no-such-thing" in finding["message"]


def test_a_missing_macro_gives_one_finding_and_no_cascade(clport, pocl):
    clport.write("k.cl", "__kernel void k(__global REAL* x) { REAL a = x[0]; REAL b = a; x[1] = b; }\n")
    outcome = clport("build", "--device", pocl)
    assert [finding["rule"] for finding in outcome.findings()] == ["needs-configuration"]
    assert (outcome.status, outcome.check()["status"]) == (1, "error")


def test_a_missing_feature_brings_none_of_lints_other_faults(clport, oclgrind):
    body = "if (get_local_id(0)) work_group_barrier(CLK_LOCAL_MEM_FENCE);"
    clport.write("k.cl", f"kernel void k(global int* x) {{ {body} }}")
    assert clport("build", "--device", oclgrind).rules() == {"unguarded-feature"}


def test_a_language_version_that_the_device_lacks_is_skipped(clport, oclgrind):
    clport.write("twice.cl", CLEAN)
    outcome = clport("build", "--options=-cl-std=CL3.0", "--device", oclgrind)
    assert (outcome.status, outcome.check()["reason"]) == (77, "oclgrind has no OpenCL C 3.0")


# test_offline_devices.py has the advice, which only a vendor's compiler gives.
PAGES = [
    page
    for page in sorted((ROOT / "docs/rules").glob("*.md"))
    if re.search(r"Stage: build\. Severity: (?!advice)", page.read_text())
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_of_each_build_rule(clport, pocl, oclgrind, page):
    bad, good = re.findall(r"```c\n(.*?)```", page.read_text(), re.DOTALL)
    for example, rules in [(bad, {page.stem}), (good, set())]:
        clport.write("example.cl", example)
        assert clport("build", "--device", oclgrind if "oclgrind" in example else pocl).rules() == rules
