"""A slip in what the user states about a program is named, and a vendor's target takes what its driver would."""

import pytest

KERNEL = "kernel void k(global int* x) { x[get_global_id(0)] = 1; }\n"


def lint_with(clport, line, *flags, source=KERNEL):
    clport.write("k.cl", source)
    clport.write("clport.toml", f'[[program]]\neach = "k.cl"\n{line}\n')
    return clport("lint", *flags)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ('requires = "cl_khr_f64"', "cl_khr_fp64"),
        ('requires = "cl_khr_fp16|cl_khr_FP64"', "cl_khr_fp64"),
        ('requires = "__opencl_c_fp46"', "__opencl_c_fp64"),
        ('requires = "cl_hkr_subgroups"', "cl_khr_subgroups"),
        ('variants = [{ name = "a", requires = "cl_intel_subgroup" }]', "cl_intel_subgroups"),
        ('when = [{ has = "cl_khr_fp_64", options = "-DX" }]', "cl_khr_fp64"),
        ('when = [{ vendor = "nvidia", options = "-cl-nv-verbos" }]', "-cl-nv-verbose"),
        ('options = "-cl-std=1.2"', "-cl-std=CL1.2"),
        ('options = "-cl-std=CL2.1"', "-cl-std=CL2.0"),
        ('options = "-cl-std=CL{cversion}"', "-cl-std=CL{c_version}"),
        ('options = "-DA -cl-mad-enabel"', "-cl-mad-enable"),
    ],
)
def test_a_slip_fails_and_is_named_with_the_right_spelling(clport, line, meant):
    outcome = lint_with(clport, line)
    assert outcome.status == 1 and f"did you mean '{meant}'?" in outcome.out
    assert {(finding["file"], finding["line"]) for finding in outcome.findings()} == {("clport.toml", 3)}


@pytest.mark.parametrize(
    "line", ['requires = "cl_acme_warp_drive|images"', 'requires = "cl_amd_media_ops3|images"', 'options = "-acme-go"']
)
def test_a_name_that_is_near_none_gets_only_a_note(clport, line):
    outcome = lint_with(clport, line, "--fail-on", "warning")
    assert outcome.status == 0 and "note: clport.toml:3" in outcome.out


def test_an_extension_of_the_projects_own_target_is_no_slip(clport):
    clport.write("t.toml", 'extends = "cl1.2-min"\nextensions = ["cl_khr_fp8"]\n')
    assert lint_with(clport, 'requires = "cl_khr_fp8"', "--target", "t.toml").status == 0


@pytest.mark.parametrize(
    ("line", "refusing"),
    [
        ('options = "-cl-nv-maxrregcount=64"', {"apple-m1"}),
        ('when = [{ vendor = "nvidia", options = "-cl-nv-verbose" }]', set()),
        ('options = "-acme-go"', {"apple-m1", "nvidia-h200"}),
        ('options = "-cl-fast-relaxed-math -w -cl-std=CL1.2"', set()),
        ('options = "-DA=1  -DB=2"', {"apple-m1"}),
    ],
)
def test_options_count_where_a_driver_would_refuse_them(clport, line, refusing):
    targets = [word for name in ("apple-m1", "nvidia-h200", "cl1.2-min") for word in ("--target", name)]
    outcome = lint_with(clport, line, "--fail-on", "warning", *targets)
    assert {check["on"] for check in outcome.checks(status="fail")} == refusing


def test_a_quoted_include_folder_is_advice(clport):
    (clport.folder / "my headers").mkdir()
    assert lint_with(clport, """options = '-I "my headers"'""", "--advice").rules() == {"option-spelling"}
    assert lint_with(clport, 'include = "my headers"', "--advice").rules() == set()


@pytest.mark.parametrize(
    ("comment", "said"),
    [
        ("// clport: ignore double-literals", "did you mean 'double-literal'?"),
        ("/* clport: ignore bare-inline, data_race */", "did you mean 'data-race'?"),
        ("// clport:ignore bare-inline", "did you mean 'clport: ignore'?"),
        ("// clport: ignore everything", "note: k.cl:1:"),
        ("// clport: ignore bare-inline: recursions are fine", "lint:   4 passed\nkernels"),
    ],
)
def test_a_slip_in_a_suppression_is_named(clport, comment, said):
    assert said in lint_with(clport, "", source=f"{KERNEL.strip()} {comment}\n").out


@pytest.mark.parametrize("target", ["amd-rx6800xt", "adreno-650", "mali-g610", "clinfo.txt", "saved.toml"])
def test_without_cl_std_a_driver_compiles_opencl_c_1(clport, target):
    clport.write(
        "clinfo.txt", "  Device Name   x\n  Device Version   OpenCL 2.0\n  Device OpenCL C Version   OpenCL C 2.0\n"
    )
    clport("targets", "clinfo.txt", "-o", "saved.toml")
    generic = "void inc(int *p) { *p += 1; }\nkernel void k(global int *x) { inc(x); }\n"
    private = """
        static void g(float a[4]) { a[0] = 1; }
        static void f(float *p) { g(p); }
        kernel void k(global float *x) { float t[4]; f(t); x[0] = t[0]; }
        """
    assert lint_with(clport, "", "--target", target, source=private).status == 0
    assert lint_with(clport, "", "--target", target, source=generic).status == 1
    named = 'requires = "c>=2.0"\noptions = "-cl-std=CL{c_version}"'
    assert lint_with(clport, named, "--target", target, source=generic).status == 0


@pytest.mark.parametrize(("rows", "status"), [(32, 0), (64, 1)])
def test_amd_allows_a_larger_group_to_a_kernel_that_requires_it(clport, rows, status):
    source = f"__attribute__((reqd_work_group_size(32, {rows}, 1))) {KERNEL}"
    assert lint_with(clport, "", "--target", "amd-rx6800xt", source=source).status == status
