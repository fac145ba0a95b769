"""What lint does besides its rules."""

import pytest

from kernels import CLEAN, LITERAL


def test_a_vendors_unknown_builtin_leaves_the_program_unchecked_on_that_vendor(clport):
    clport.write("k.cl", "kernel void k(global int *x) { x[0] = qcom_not_yet_known(x[0]); }")
    outcome = clport("lint", "k.cl", "--target", "adreno-650", "--target", "cl1.2-min")
    assert outcome.check(on="adreno-650")["status"] == "skip"
    assert "qcom_not_yet_known" in outcome.check(on="adreno-650")["reason"]
    assert outcome.rules(on="cl1.2-min") == {"vendor-builtin"}


def test_only_known_flags_reach_clang(clport):
    clport.write("k.cl", "kernel void k(global float *x) { x[0] *= 0.5; }")
    flags = "-cl-nv-verbose -w -Werror -include missing.h -dependency-file written.d -MT k"
    outcome = clport("lint", "k.cl", f"--options={flags}")
    assert outcome.rules() == {"double-literal"}
    assert not (clport.folder / "written.d").exists()


def test_macros_that_expand_without_end_are_refused(clport):
    doublings = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))
    clport.write("k.cl", f"#define A0 1,\n{doublings}constant int table[] = {{A40}};")
    outcome = clport("lint", "k.cl", "--target", "cl1.2-min")
    assert outcome.status == 1
    assert "expands macros more than" in outcome.check()["reason"]


def test_a_function_of_an_extension_that_clang_does_not_know_is_no_fault(clport):
    clport.write("new.toml", 'extends = "cl1.2-max"\nextensions = ["cl_khr_kernel_clock"]\n')
    clport.write("k.cl", "#ifdef cl_khr_kernel_clock\nulong now(void) { return clock_read_device(); }\n#endif")
    assert clport("lint", "k.cl", "--target", "new.toml").check()["status"] == "skip"


@pytest.mark.parametrize("language", ["CLC++", "c99", "2.0", ""])
def test_a_language_that_is_not_opencl_c_is_never_a_pass(clport, language):
    clport.write("k.cl", CLEAN)
    assert clport("lint", "k.cl", f"--options=-cl-std={language}").status == (77 if language == "CLC++" else 1)


def test_a_fault_beside_missing_configuration_is_shown_and_not_fixed(clport):
    text = '#include "gone.h"\n' + LITERAL
    path = clport.write("k.cl", text)
    check = clport("lint").check(on="cl1.2-min")
    assert check["status"] == "error"
    assert [finding["rule"] for finding in check["findings"]] == ["needs-configuration", "double-literal"]
    assert clport("fix").status == 1
    assert path.read_text() == text
    clport.write("clport.toml", '[[suppress]]\nrules = ["needs-configuration"]\n')
    assert [check["status"] for check in clport("lint").checks()] == ["fail", "skip", "fail", "skip"]


def test_a_kernel_without_its_closing_brace_is_a_syntax_error(clport):
    clport.write("k.cl", "kernel void k(global int* x) { x[0] = 1;\n")
    assert clport("lint", "k.cl").rules() == {"syntax-error"}
