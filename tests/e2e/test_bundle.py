"""The bundled project passes, and its cases notice when their kernels are broken."""

import shutil

import pytest

from harness import ROOT

# A kernel file, the last such piece of it, and a plausible slip in its place. Every kernel has one.
SLIPS = [
    ("saxpy", "+ y[i]", "- y[i]"),
    (
        "vector_add",
        "float* sum) {\n    const size_t i = get_global_id(0)",
        "float* sum) {\n    const size_t i = get_global_id(0) & ~1",
    ),
    ("vector_add", "a[i] + b[i]", "a[i] + b[i].xywz"),
    ("dot_product", "i < n;", "i + 1 < n;"),
    ("dot_product", "i < groups;", "i + 1 < groups;"),
    ("bitset_intersection", "lanes.w", "lanes.z"),
    ("dither", "bayer[y % 4][x % 4]", "bayer[x % 4][y % 4]"),
    ("big_remainder", "carries || ", ""),
    ("schrodinger", "(1.0 + potential[j])", "(1.0 + (float)potential[j] * 1.0000001f)"),
    ("structs", "readings[i].gain", "(short)readings[i].gain"),
    ("structs", "p->steps += 1", "p->steps += 2"),
    ("matrix_product", "start < inner", "start + TILE <= inner"),
    ("histogram", "atomic_add(&bins[bin], counts[bin])", "atomic_xchg(&bins[bin], counts[bin])"),
    ("blur", "(int2)(dx, dy)", "(int2)(dx, dx)"),
    ("builtins", "= tan(angle[i])", "= tan(angle[i]) * 1.000002f"),
    ("builtins", "pow(base[i], exponent[i])", "exp(exponent[i] * log(base[i]))"),
    ("builtins", "cbrt(y[i])", "copysign(pow(fabs(y[i]), 0.333333f), y[i])"),
]


@pytest.fixture
def bundle(clport):
    for folder in ("kernels", "cases"):
        shutil.copytree(ROOT / folder, clport.folder / folder)
    shutil.copy(ROOT / "clport.toml", clport.folder)
    return clport


def statuses(done, stage, of_pitfalls):
    return {check["status"] for check in done.checks(stage=stage) if ("pitfalls/" in check["subject"]) == of_pitfalls}


def test_every_stage_passes_and_has_a_pitfall(bundle, pocl):
    done = bundle("check", "--device", pocl, "--fail-on", "warning")
    assert done.status == 0
    for stage in ("lint", "layout", "build", "run"):
        assert "pass" in statuses(done, stage, of_pitfalls=False)
        assert "xfail" in statuses(done, stage, of_pitfalls=True)
    assert statuses(done, "run", of_pitfalls=False) == {"pass"}


@pytest.mark.parametrize(
    ("driver", "skipped"), [("rusticl", {"100 steps", "50000 steps"}), ("oclgrind", {"50000 steps"})]
)
def test_other_drivers_pass_or_skip(bundle, request, driver, skipped):
    done = bundle("run", "--device", request.getfixturevalue(driver))
    assert done.status == 0
    assert {check["case"] for check in done.checks(stage="run", status="skip")} == skipped
    if driver == "oclgrind":
        assert done.check(stage="run", case="race")["status"] == "xfail"


@pytest.mark.parametrize(("name", "right", "wrong"), SLIPS)
def test_a_broken_kernel_fails_its_case(bundle, pocl, name, right, wrong):
    kernel = bundle.folder / f"kernels/{name}.cl"
    before, found, after = kernel.read_text().rpartition(right)
    assert found
    kernel.write_text(before + wrong + after)
    done = bundle("run", f"cases/{name}.case.toml", "--device", pocl)
    assert (done.status, done.rules(stage="run")) == (1, {"wrong-result"})


def test_every_kernel_file_has_a_slip():
    assert {name for name, _, _ in SLIPS} == {file.stem for file in (ROOT / "kernels").glob("*.cl")}
