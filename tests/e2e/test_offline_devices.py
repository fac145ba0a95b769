"""Intel's and AMD's own compilers, as devices that only build."""

import json
import os
import subprocess

import pytest

from harness import BUILD, ROOT, require_driver

SIMPLE = "kernel void k(global int *x) { x[get_global_id(0)] = 1; }\n"


@pytest.fixture(params=["amd-offline", "intel-offline"])
def compiler(request):
    return require_driver(request.param)


@pytest.fixture
def amd():
    return require_driver("amd-offline")


def write_case(clport, name, local, more=""):
    clport.write(
        f"{name}.case.toml",
        f"""
        source = "k.cl"
        kernel = "k"
        global = [2048]
        local = [{local}]
        {more}
        [args]
        x = {{ count = 2048 }}
        [expect]
        x = {{ fill = 1 }}
        """,
    )


def test_errors_and_warnings_stand_at_the_users_lines_and_no_file_is_left(clport, compiler):
    clport.write("include/helper.h", "// A header.\nint twice(int n) { return n +* 2; }\n")
    clport.write("broken.cl", '#include "helper.h"\nkernel void k(global int *x) {\n    x[0] = TWO x[1];\n}\n')
    clport.write("warned.cl", "kernel void k(global int *x) {\n    x[0] == 1;\n}\n")
    before = set(clport.folder.rglob("*"))
    outcome = clport("build", "--device", compiler, "-Iinclude", "-DTWO=1 + 1", "broken.cl", "warned.cl")
    assert [place[:2] for place in outcome.places("build-error")] == [("broken.cl", 3), ("include/helper.h", 2)]
    assert outcome.places("build-warning") == [("warned.cl", 2, 10)]
    assert set(clport.folder.rglob("*")) == before


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("x[0] = absent(x[1]);", "calls absent"),
        ("local int t[20000]; t[x[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); x[1] = t[x[2]];", "local memory (80000)"),
        ("int t[1000000]; t[x[0]] = 1; t[x[3]] = 2; x[1] = t[x[2]];", "faulty"),
    ],
    ids=["link", "local", "private"],
)
def test_a_failure_with_no_line_goes_to_its_kernel(clport, compiler, body, says):
    clport.write("k.cl", f"int absent(int n);\n{SIMPLE}kernel void faulty(global int *x) {{ {body} }}\n")
    outcome = clport("build", "--device", compiler, "k.cl")
    (finding,) = [each for each in outcome.findings() if each["severity"] == "error"]
    assert (outcome.status, finding["line"]) == (1, 3)
    assert says in finding["message"]


def test_each_kernels_resources_are_reported(clport, compiler):
    clport.write(
        "k.cl",
        """
        kernel void tiled(global int *x) {
            local int tile[128];
            tile[get_local_id(0)] = x[0];
            barrier(CLK_LOCAL_MEM_FENCE);
            x[get_global_id(0)] = tile[x[1]];
        }
        kernel void indexed(global int *x) {
            int own[500];
            for (int i = 0; i < x[0]; ++i)
                own[i] = x[i];
            x[get_global_id(0)] = own[x[1]];
        }
        """,
    )
    outcome = clport("build", "--device", compiler, "k.cl")
    kernels = {each["kernel"]: each for each in outcome.check()["resources"]}
    assert (kernels["tiled"]["local_bytes"], kernels["tiled"]["private_bytes"]) == (512, 0)
    assert kernels["indexed"]["private_bytes"] in range(2000, 2100)
    for kernel in kernels.values():
        assert kernel["registers"] > 0 and kernel["spills"] == 0 and kernel["simd_width"] in (8, 16, 32)
        assert kernel["max_work_group_size"] == {"amd-offline": 256, "intel-offline": 512}[compiler]
    assert "indexed in k.cl" in outcome.out


def test_spilling_is_advice(clport, compiler):
    loads = "".join(f"float16 v{n} = x[get_global_id(0) + {n}];" for n in range(18))
    steps = "".join(f"v{n} *= v{(n + 1) % 18}.sfedcba9876543210;" for n in range(18))
    total = "+".join(f"v{n}" for n in range(18))
    body = f"{loads} for (int i = 0; i < rounds; ++i) {{ {steps} }} x[get_global_id(0)] = {total};"
    clport.write("k.cl", f"{SIMPLE}kernel void crowded(global float16 *x, int rounds) {{ {body} }}")
    outcome = clport("build", "--device", compiler, "--advice", "k.cl")
    assert outcome.status == 0
    assert [(each["line"], each["rule"]) for each in outcome.findings()] == [(2, "register-spill")]


def test_the_examples_of_register_spill_are_bad_and_good(clport, amd):
    bad, good = (ROOT / "docs/rules/register-spill.md").read_text().split("```")[1::2]
    clport.write("bad.cl", bad.removeprefix("c"))
    clport.write("good.cl", good.removeprefix("c"))
    outcome = clport("build", "--device", amd, "--advice", "bad.cl", "good.cl")
    assert [(each["file"], each["rule"]) for each in outcome.findings()] == [("bad.cl", "register-spill")]


def test_a_case_fails_where_its_groups_are_too_large_and_runs_nowhere(clport, compiler):
    clport.write("k.cl", SIMPLE)
    write_case(clport, "fits", 256)
    write_case(clport, "large", 1024)
    write_case(clport, "elsewhere", 1024, f'skip_on = {{ {compiler} = "too large" }}')
    outcome = clport("check", "--device", compiler, "--no-simulate", ".")
    assert [(each["file"], each["rule"]) for each in outcome.findings(stage="build")] == [
        ("large.case.toml", "work-group-size")
    ]
    assert not outcome.checks(stage="run")
    assert clport("run", "--device", compiler, "fits.case.toml").status not in (0, 1)
    assert clport("check", "--device", compiler, "--no-simulate", "--fail-on-skip", "fits.case.toml").status == 1


def test_only_its_own_id_selects_it(clport, all_drivers, amd):
    for selector in ("all", "gpu", "amd", "offline", "intel"):
        listed = clport("devices", "--json", "--device", selector).out
        assert not [device for device in json.loads(listed or "[]") if "offline" in device["id"]]
    listed = clport("devices", "--json", "--device", "AMD-offline-gcn", "--device", "amd-offline-gfx803").out
    assert sorted(device["name"] for device in json.loads(listed)) == ["gfx803", "gfx906"]
    unknown = clport("devices", "--device", "intel-offline-gen99")
    assert unknown.status == 2 and "intel-offline-gen9," in unknown.err


def test_an_absent_library_is_named_with_its_package(clport):
    clport.write("k.cl", SIMPLE)
    absent = {"CLPORT_COMGR": str(clport.folder / "libamd_comgr.so.2")}
    outcome = clport("build", "--device", "amd-offline", "k.cl", env=absent)
    assert outcome.status != 0 and "install libamd-comgr2" in outcome.out + outcome.err
    assert "install libamd-comgr2" in clport("doctor", "--device", "amd-offline", env=absent).out


def test_amd_links_what_its_optimiser_calls(clport, amd):
    clport.write("k.cl", 'kernel void k(global float *x) { x[0] = sin(x[1]) * cos(x[1]); printf("%f", x[0]); }')
    assert clport("build", "--device", amd, "k.cl").status == 0


def test_amd_takes_options_as_its_runtime_does(clport, amd):
    clport.write("k.cl", "void set(int *p) { *p = 1; }\nkernel void k(global int *x) { set(x); }\n")
    assert clport("build", "--device", amd, "k.cl").status == 1
    assert clport("build", "--device", amd, "--options=-cl-std=CL2.0", "k.cl").status == 0
    refused = clport("build", "--device", amd, "--options=-cl-std=CL2.0 -cl-nv-verbose", "k.cl")
    assert "invalid option: -cl-nv-verbose" in refused.out


@pytest.mark.parametrize(
    ("devices", "wanted"),
    [("pocl", set()), ("amd-offline-gcn", {"libamd-comgr2"}), ("pocl, intel-offline", {"intel-opencl-icd"})],
)
def test_the_action_installs_the_compilers_that_are_named(clport, devices, wanted):
    # Every package counts as installed, so that the system never changes.
    clport.write("bin/dpkg-query", '#!/bin/sh\necho "$@" >>asked\necho installed\n').chmod(0o755)
    clport.write("bin/apt-get", "#!/bin/sh\nexit 1\n").chmod(0o755)
    variables = {"INPUT_DEVICES": devices, "CLPORT_ARCHIVE": str(BUILD), "GITHUB_PATH": "path"}
    environment = {**os.environ, **variables, "PATH": f"{clport.folder}/bin:{os.environ['PATH']}"}
    subprocess.run([ROOT / "ci/action/setup"], cwd=clport.folder, env=environment, check=True)
    assert set((clport.folder / "asked").read_text().split()) & {"libamd-comgr2", "intel-opencl-icd"} == wanted
