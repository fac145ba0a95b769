"""Intel's and AMD's compilers judge the targets that describe them."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from samples import read_samples

from harness import PROGRAM, ROOT, require_driver

# The samples on which the two may differ. docs/vendor-compilers.md has the reasons at length.
LAUNCH_LIMIT = "the device states this limit, and its compiler does not look at it"
STATED = {
    "ambiguous-overload/integers_only.cl": "Intel's native_ functions also take halves",
    "constant-arguments/counted.cl": LAUNCH_LIMIT,
    "parameter-size/by_value.cl": LAUNCH_LIMIT,
    "sampler-misuse/not_constant.cl": "lint fails it too, by a rule that is about results",
    "undefined-function/harmless.cl": "it declares a function of AMD's library",
    "undefined-function/missing.cl": "lint only warns, since another source may define it",
    "unguarded-feature/kinds_of_image.cl": "Intel defines cl_khr_mipmap_image in 1.2 without its functions",
}


KEPT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "clport-ci")
# The folders of harness/ that decide what a compiler is asked, and how its answer is read.
ASKING = ("backends/offline", "backends/opencl", "formats/icd", "formats/logs", "formats/options", "stages/build")


def differences(clport, *arguments):
    """What benchmarks/vendors.py prints of each program on which the two disagree, and its last line."""
    command = [sys.executable, "-B", ROOT / "benchmarks/vendors.py", "--clport", PROGRAM, *arguments]
    done = subprocess.run(
        command, cwd=clport.folder, env=clport.environment, capture_output=True, text=True, check=False
    )
    assert done.stdout, done.stderr
    *lines, _, summary = done.stdout.splitlines()
    assert done.returncode == bool(lines)
    return {line.partition(": ")[0].rpartition(":")[2]: line for line in lines}, summary


def write_samples(clport):
    """As one project, in which each keeps its options and loses its targets. Gives their number."""
    programs = []
    for path in sorted((ROOT / "tests/samples").glob("*.txt")):
        for sample in read_samples(path):
            file = f"{path.stem}/{sample.file}"
            if not file.endswith(".toml"):
                clport.write(file, sample.text.encode())
            if file.endswith(".cl"):
                flags = [flag.removeprefix("--options=") for flag in sample.flags if flag.startswith(("-D", "--opt"))]
                programs.append(f'[[program]]\nsources = ["{file}"]\noptions = {json.dumps(" ".join(flags))}\n')
    clport.write("clport.toml", "".join(programs))
    return len(programs)


def kept_answers(clport, device):
    """The file for the compiler's answers to this project, which take minutes. Lint's are never kept."""
    (described,) = json.loads(clport("devices", "--json", "--device", device).out)
    digest = hashlib.sha256(f"{described['name']} {described['driver_version']}".encode())
    for folder in (clport.folder, *(ROOT / "harness" / name for name in ASKING)):
        for file in sorted(path for path in folder.rglob("*") if path.is_file()):
            digest.update(bytes(file.relative_to(folder)) + file.read_bytes())
    return KEPT / device / f"{digest.hexdigest()}.json"


@pytest.mark.parametrize(("device", "target"), [("amd-offline", "amd-rx6800xt"), ("intel-offline", "intel-xe")])
def test_all_rule_samples_get_the_compilers_verdict(clport, device, target):
    count = write_samples(clport)
    kept, answers = kept_answers(clport, require_driver(device)), clport.folder.parent / "answers.json"
    if kept.exists():
        shutil.copy(kept, answers)
    found, summary = differences(clport, "--keep", answers, device, target)
    assert not [line for file, line in found.items() if file not in STATED]
    assert int(summary.split(" of ")[1].split(":")[0]) > 0.9 * count
    shutil.rmtree(kept.parent, ignore_errors=True)
    kept.parent.mkdir(parents=True)
    shutil.copy(answers, kept)


def test_the_script_lists_what_either_side_alone_refuses(clport):
    clport.write("same.cl", "kernel void k(global int *x) { x[0] = 1; }")
    clport.write("doubles.cl", "kernel void k(global double *x) { x[0] = 1; }")
    clport.write("large.cl", "kernel void k(global int *x) { local int t[20000]; t[x[0]] = 1; x[1] = t[x[2]]; }")
    clport.write("roomy.toml", 'extends = "cl1.2-min"\nlocal_mem_size = 100000\n')
    found, summary = differences(
        clport, require_driver("amd-offline"), "roomy.toml", "same.cl", "doubles.cl", "large.cl"
    )
    assert {file: line.split(": ")[1] for file, line in found.items()} == {
        "doubles.cl": "only the target",
        "large.cl": "only the compiler",
    }
    assert "on 1 of 3" in summary


PAIRS = [
    ("amd-offline", "amd-rx6800xt"),
    ("amd-offline-gcn", "amd-gcn"),
    ("intel-offline", "intel-xe"),
    ("intel-offline-arc", "intel-arc"),
    ("intel-offline-gen9", "intel-gen9"),
]


@pytest.mark.parametrize(("device", "target"), PAIRS)
def test_a_target_states_what_its_driver_does(clport, device, target):
    (real,) = [
        each["target"] for each in json.loads(clport("devices", "--json", "--device", require_driver(device)).out)
    ]
    (ours,) = json.loads(clport("targets", "--json", target).out)
    for key in (
        "c_version",
        "images",
        "local_mem_size",
        "max_constant_args",
        "max_work_group_size",
        "max_parameter_size",
    ):
        assert ours[key] == real[key], key
    # A later driver has more.
    for key in ("extensions", "features", "other_c_versions"):
        assert set(ours[key] or []) <= set(real[key] or []), key


BUILTINS = {
    "amd-rx6800xt": """
        #if !defined(FP_FAST_FMAF) || !defined(__HAS_FP64__) || defined(cl_khr_gl_sharing) || defined(cl_khr_subgroups)
        #error
        #endif
        kernel void k(global uint *x) {
            x[0] = __builtin_amdgcn_perm(x[1], x[2], x[3]) + __builtin_amdgcn_ds_bpermute(x[4], x[5]);
            x[1] = amd_bfe(x[6], 1u, 2u);
        }
        """,
    "intel-arc": """
        #if !defined(__SPIR64__) || !defined(FP_FAST_FMAF) || defined(FP_FAST_FMA) || !defined(cl_khr_icd)
        #error
        #endif
        __attribute__((intel_reqd_sub_group_size(8)))
        kernel void k(global uint *x, read_only image2d_t image) {
            half h = intel_convert_as_bfloat16_float((ushort)x[0]);
            int row = intel_sub_group_block_read(x);
            int sum = intel_sub_group_i8_i8_matrix_mad_k32(row, (int8)(h), (int)ctz(x[1]));
            x[get_global_id(0)] = sum + intel_sub_group_media_block_read_ui((int2)(0), 8, 1, image) +
                                  intel_sub_group_shuffle((char4)(sum), 1u).x;
        }
        """,
}


@pytest.mark.parametrize(("device", "target"), [("amd-offline", "amd-rx6800xt"), ("intel-offline-arc", "intel-arc")])
def test_both_know_the_vendors_macros_and_builtins(clport, device, target):
    clport.write("k.cl", BUILTINS[target])
    assert clport("build", "--device", require_driver(device), "k.cl").check()["status"] == "pass"
    assert clport("lint", "--target", target, "k.cl").check()["status"] == "pass"


def statuses(clport, *targets):
    outcome = clport("lint", *[f"--target={target}" for target in targets], "k.cl")
    return [outcome.check(on=target)["status"] for target in targets]


def test_what_a_vendor_forgives_is_left_to_the_standard_targets(clport):
    clport.write("k.cl", "kernel void k(global int4 *x) { long long wide = x[0][1]; x[1].x = wide * 3ULL; }")
    assert statuses(clport, "intel-xe", "amd-gcn", "nvidia-h200", "cl3.0-max") == ["pass", "pass", "pass", "fail"]
    # The rule on keywords is forgiven, but not where Clang itself refuses the name.
    clport.write("k.cl", "kernel void k(global int *x) { int local = 1; x[0] = local; }")
    assert statuses(clport, "intel-xe") == ["fail"]


def test_nvidia_accepts_features_that_it_does_not_list(clport):
    """As driver 580 does, on an H200."""
    head = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nvoid twice(half *h) { *h += *h; }\n"
    clport.write("k.cl", head + "kernel void k(global half *x) { twice(x); }")
    clport("targets", "nvidia-h200", "-o", "saved.toml")
    assert statuses(clport, "nvidia-h200", "cl3.0-min") == ["pass", "fail"]
    assert clport("lint", "--target", "saved.toml", "k.cl").status == 0
    clport.write("k.cl", head + "kernel void k(global half *x) { x[0] = sqrt(x[1]); }")
    assert statuses(clport, "nvidia-h200") == ["fail"]
    clport.write("k.cl", "kernel void k(global long *x, global int *n) { atomic_add(x, (long)atomic_inc(n)); }")
    assert statuses(clport, "nvidia-h200", "cl3.0-max") == ["pass", "fail"]
    clport.write("clport.toml", '[[program]]\nsources = ["k.cl"]\nrequires = ["cl_khr_fp16"]\n')
    assert statuses(clport, "nvidia-h200") == ["skip"]
