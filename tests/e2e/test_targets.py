import json
import shutil
import subprocess

import pytest

from harness import clean_environment, missing

REQUIRED = (
    "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics"
)
EXTENSIONS = f"{REQUIRED} cl_khr_int64_base_atomics cl_khr_fp64"

ACME = {
    "name": "Acme Turbo 9 (rev. 2)",
    "vendor": "Acme",
    "type": "gpu",
    "profile": "full",
    "c_version": "1.2",
    "address_bits": 64,
    "images": True,
    "extensions": EXTENSIONS.split(),
    "local_mem_size": 16384,
    "max_constant_buffer_size": 65536,
    "max_constant_args": 12,
    "max_work_group_size": 512,
}

PLAIN_DEVICE = f"""\
  Device Name                                     Acme Turbo 9 (rev. 2)
  Device Vendor                                   Acme
  Device Vendor ID                                0x1234
  Device Version                                  OpenCL 3.0 Acme
  Device OpenCL C Version                         OpenCL C 1.2 Acme
  Device OpenCL C all versions                    OpenCL C       0x400000 (1.0.0)
                                                  OpenCL C       0xc00000 (3.0.0)
  Device OpenCL C features                        __opencl_c_images       0xc00000 (3.0.0)
                                                  __opencl_c_int64        0xc00000 (3.0.0)
  Device Type                                     Default, GPU
  Device Profile                                  FULL_PROFILE
  Max work group size                             512
  Max work group size (AMD)                       1024
  Double-precision Floating-point support         (cl_khr_fp64)
  Address bits                                    64, Little-Endian
  Image support                                   Yes
  Local memory size                               16384 (16KiB)
  Local memory size per CU (AMD)                  65536 (64KiB)
  Max number of constant args                     12
  Max constant buffer size                        65536 (64KiB)
  Device Extensions                               {EXTENSIONS}
"""
PLAIN = f"""\
Number of platforms                               1
  Platform Name                                   Acme CL
  Platform Extensions                             cl_khr_icd cl_khr_fp16
Number of devices                                 1
{PLAIN_DEVICE}
NULL platform behavior
  clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU)  Success (1)
    Platform Name                                 Acme CL
    Device Name                                   Acme Turbo 9 (rev. 2)
"""

QUERIES = {
    "CL_DEVICE_NAME": ACME["name"],
    "CL_DEVICE_VENDOR": "Acme",
    "CL_DEVICE_VENDOR_ID": 4660,
    "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.2 ",
    "CL_DEVICE_TYPE": "CL_DEVICE_TYPE_GPU",
    "CL_DEVICE_PROFILE": "FULL_PROFILE",
    "CL_DEVICE_MAX_WORK_GROUP_SIZE": 512,
    "CL_DEVICE_ADDRESS_BITS": 64,
    "CL_DEVICE_IMAGE_SUPPORT": "CL_TRUE",
    "CL_DEVICE_LOCAL_MEM_SIZE": 16384,
    "CL_DEVICE_MAX_CONSTANT_ARGS": 12,
    "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 65536,
    "CL_DEVICE_EXTENSIONS": EXTENSIONS,
}
RAW = "".join(f"[ACME/0]    {key:40} {value}\n" for key, value in QUERIES.items())
JSON_DEVICE = {**QUERIES, "CL_DEVICE_TYPE": {"raw": 4, "type": ["CL_DEVICE_TYPE_GPU"]}, "CL_DEVICE_IMAGE_SUPPORT": True}
JSON = {"platforms": [{"CL_PLATFORM_NAME": "Acme CL"}], "devices": [{"online": [JSON_DEVICE]}]}

AMD = f"""\
  Platform Name:\t\t Acme CL
Number of devices:\t\t 1
  Device Type:\t\t CL_DEVICE_TYPE_GPU
  Vendor ID:\t\t 1234h
  Board name:\t\t Acme Board
  Max work group size:\t\t 512
  Address bits:\t\t 64
  Image support:\t\t Yes
  Constant buffer size:\t\t 65536
  Max number of constant args:\t\t 12
  Local memory size:\t\t 16384
  Name:\t\t Acme Turbo 9 (rev. 2)
  Vendor:\t\t Acme
  Device OpenCL C version:\t\t OpenCL C 1.2
  Profile:\t\t FULL_PROFILE
  Extensions:\t\t {EXTENSIONS}
"""

OTHER_TOOL = "  Name:  gfx1030\n  Vendor Name:  AMD\n  Profile:  BASE_PROFILE\n  Device Type:  GPU\n"


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


PASTES = {
    "plain": PLAIN,
    "raw": RAW,
    "json": json.dumps(JSON),
    "json, indented and sorted": json.dumps(JSON, indent=2, sort_keys=True),
    "json after a driver's message": "libacme: no cache folder\n" + json.dumps(JSON),
    "amd": AMD,
    "crlf and byte order mark": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "markdown": f"It fails here:\n\n<details>\n\n```console\n$ clinfo\n{PLAIN}```\n</details>\nName: me\n",
    "quotation": each_line(PLAIN, lambda line: "> " + line),
    "ci log": each_line(PLAIN, lambda line: "2024-05-01T10:11:12.1234567Z " + line),
    "collapsed spaces": each_line(PLAIN, lambda line: " ".join(line.split())),
    "no-break spaces": PLAIN.replace("  ", "\u00a0 "),
    "escaped underscores": PLAIN.replace("_", "\\_"),
    "sizes with a unit": RAW.replace("16384", "16 KByte"),
    "blank lines": PLAIN.replace("\n", "\n\n"),
    "wrapped": each_line(PLAIN, lambda line: "\n".join(line[at : at + 100] for at in range(0, len(line), 100))),
    "no final line break": PLAIN_DEVICE.rstrip(),
    "twice": PLAIN + PLAIN,
    "among another tool's output": OTHER_TOOL + AMD + OTHER_TOOL,
    "after the end of another device": "  Local memory size   1024\n  Device Extensions  cl_khr_fp16\n" + PLAIN_DEVICE,
}


def targets(clport, *arguments):
    outcome = clport("targets", "--json", *arguments)
    assert outcome.status == 0
    return json.loads(outcome.out)


def read(clport, text):
    clport.write("dump.txt", text.encode())
    return targets(clport, "dump.txt")


def facts(target):
    return {key: target[key] for key in ACME}


@pytest.mark.parametrize("paste", PASTES)
def test_a_device_is_read_however_it_was_pasted(clport, paste):
    assert [facts(target) for target in read(clport, PASTES[paste])] == [ACME]


def test_versions_and_features_are_read(clport):
    (target,) = read(clport, PLAIN)
    assert target["other_c_versions"] == ["3.0"]
    assert target["features"] == ["__opencl_c_images", "__opencl_c_int64"]
    assert target["defines"] == ["__OPENCL_VERSION__=300"]


@pytest.mark.parametrize("paste", ["plain", "raw", "json", "amd"])
def test_each_device_is_a_target(clport, paste):
    other = PASTES[paste].replace("Turbo 9", "Eco 1").replace("16384", "4096")
    found = read(clport, PASTES[paste] + "\n" + other)
    assert [(target["name"][5:8], target["local_mem_size"]) for target in found] == [("Tur", 16384), ("Eco", 4096)]


@pytest.mark.parametrize("paste", ["plain", "raw", "json", "amd"])
def test_a_dump_cut_at_any_number_gives_right_values_or_none(clport, paste):
    text = PASTES[paste]
    cuts = [at for at in range(text.index("512"), len(text)) if text[at].isdigit()]
    files = [clport.write(f"{at}.txt", text[:at].encode()) for at in cuts]
    found = targets(clport, *files)
    assert len(found) == len(files)
    for target in found:
        for key in ACME.keys() - {"name", "vendor", "extensions"}:
            assert target[key] in (None, ACME[key]), target["source"]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN_DEVICE[: PLAIN_DEVICE.index("  Device Extensions")],
        PLAIN_DEVICE[: PLAIN_DEVICE.rindex("64")],
        PLAIN_DEVICE[: PLAIN_DEVICE.rindex(" cl_khr_fp64")],
        PLAIN_DEVICE[: PLAIN_DEVICE.rindex(" cl_khr_fp64")] + "\n```\n",
        PLAIN_DEVICE.replace("(cl_khr_fp64)", "(core)")[: -len("64\n")] + "\n",
        PLAIN_DEVICE.replace(EXTENSIONS, ""),
        PLAIN_DEVICE.replace("cl_khr_int64_base_atomics", "[...]"),
        PLAIN_DEVICE.replace(EXTENSIONS, "<printDeviceInfo:9: get CL_DEVICE_EXTENSIONS : error -30>"),
    ],
)
def test_unknown_extensions_blame_no_program(clport, text):
    assert read(clport, text)[0]["extensions"] is None
    clport.write("k.cl", "__kernel void k(__global double *x) { x[0] *= 0.5; }\n")
    assert clport("lint", "--target", "dump.txt", "k.cl").status == 0


@pytest.mark.parametrize("size", ["16,384", "16.384", "1.5 MB"])
def test_a_size_with_a_separator_is_unknown(clport, size):
    assert read(clport, RAW.replace("16384", size))[0]["local_mem_size"] is None


@pytest.mark.parametrize(
    ("keys", "feature"),
    [
        ('profile = "embedded"\nextensions = ["cl_khr_fp64"]', "__opencl_c_int64"),
        ('c_version = "2.0"\nother_c_versions = ["3.0"]', "__opencl_c_integer_dot_product_input_4x8bit"),
    ],
)
def test_a_feature_that_a_device_may_have_skips_nothing(clport, keys, feature):
    clport.write("t.toml", keys)
    clport.write("k.cl", "__kernel void k(__global int *x) { x[0] = 1; }\n")
    clport.write("clport.toml", f'targets = ["t.toml"]\n[[program]]\nsources = ["k.cl"]\nrequires = ["{feature}"]\n')
    assert clport("lint").check()["status"] == "pass"


def test_a_known_lack_does(clport):
    clport.write("dump.txt", PLAIN.replace("cl_khr_fp64", "").encode())
    clport.write("k.cl", "__kernel void k(__global float *x) { x[0] *= 0.5; }\n")
    assert clport("lint", "--target", "dump.txt", "k.cl").rules(on=ACME["name"]) == {"double-literal"}


def test_two_devices_of_one_name_are_both_checked(clport):
    clport.write("dump.txt", (PLAIN + PLAIN.replace("cl_khr_fp64", "")).encode())
    clport.write("k.cl", "__kernel void k(__global float *x) { x[0] *= 0.5; }\n")
    checks = clport("lint", "--target", "dump.txt", "k.cl").checks()
    assert sorted(check["status"] for check in checks) == ["fail", "pass"]
    assert len({check["id"] for check in checks}) == 2


def test_a_dump_gets_its_drivers_dialect(clport):
    (target,) = read(clport, PLAIN.replace(REQUIRED, REQUIRED + " cl_nv_compiler_options"))
    assert target["inline_asm"]
    assert "2.0" in target["other_c_versions"]
    assert any(define.startswith("__NV_CL_C_VERSION") for define in target["defines"])


@pytest.mark.parametrize("flag", [[], ["--raw"], ["--json"]])
def test_clinfo_and_the_driver_agree(clport, pocl, flag):
    if not shutil.which("clinfo"):
        missing("clinfo")
    dump = subprocess.run(["clinfo", *flag], capture_output=True, env=clean_environment(), check=True).stdout
    (device,) = json.loads(clport("devices", "--json", "--device", pocl).out)
    (target,) = [target for target in read(clport, dump.decode()) if target["name"] == device["name"]]
    for key in ACME.keys() - {"name", "c_version", "extensions"}:
        assert target[key] == device["target"][key]
    assert set(target["extensions"]) == set(device["target"]["extensions"])


def test_the_default_targets(clport):
    found = targets(clport, "cl1.2-min", "cl1.2-max", "cl3.0-min", "cl3.0-max", "cl1.1-min")
    assert [
        (t["c_version"], t["address_bits"], "cl_khr_fp64" in t["extensions"], t["local_mem_size"]) for t in found
    ] == [
        ("1.2", 32, False, 32768),
        ("1.2", 64, True, None),
        ("3.0", 64, False, 32768),
        ("3.0", 64, True, None),
        ("1.1", 32, False, 32768),
    ]


def test_every_built_in_target_has_a_source_and_accepts_a_plain_kernel(clport):
    found = targets(clport)
    assert all(target["source"] for target in found)
    clport.write("k.cl", "__kernel void k(__global float *x) { x[get_global_id(0)] *= 0.5f; }\n")
    outcome = clport("lint", *[f"--target={target['name']}" for target in found], "k.cl")
    assert [(check["status"], check["findings"]) for check in outcome.checks()] == [("pass", [])] * len(found)


@pytest.mark.parametrize(
    ("target", "macro", "call"),
    [
        ("adreno-650", "cl_qcom_dot_product8", "qcom_udot8_acc(x[1], x[2], 0)"),
        ("adreno-650", "cl_qcom_subgroup_shuffle", "qcom_sub_group_shuffle_xor(x[1], 1, 0, 0u)"),
        ("adreno-650", "cl_khr_subgroups", "sub_group_broadcast((float8)(x[1]), 0).s7"),
        ("adreno-750", "cl_khr_integer_dot_product", "dot_4x8packed_uu_uint(x[1], qcom_bitreverse(x[2]))"),
        ("mali-g610", "cl_arm_integer_dot_product_int8", "arm_dot_acc_sat(as_uchar4(x[1]), (uchar4)(1), 0u)"),
        ("amd-rx6800xt", "__AMDGCN__", "amd_bfe(x[1], 8u, 8u)"),
        ("apple-m1", "__APPLE__", "1"),
        ("intel-xe", "cl_intel_subgroups", "intel_sub_group_shuffle(x[1], 1u)"),
        ("intel-xe", "cl_intel_subgroups_char", "intel_sub_group_block_read_uc((__global uchar *)x)"),
        ("mali-g610", "cl_arm_core_id", "arm_get_core_id()"),
        ("nvidia-h200", "__NV_CL_C_VERSION", "1"),
    ],
)
def test_a_vendors_macros_and_built_ins_exist(clport, target, macro, call):
    clport.write("k.cl", f"#ifndef {macro}\n#error\n#endif\n__kernel void k(__global uint *x) {{ x[0] = {call}; }}\n")
    check = clport("lint", "--target", target, "k.cl").check()
    assert (check["status"], check["findings"]) == ("pass", [])


def test_a_target_file_extends_another(clport):
    clport.write("boards/base.toml", 'extends = "cl3.0-max"\ndefines = ["A=1", "B"]\ndeclarations = "acme.h"\n')
    clport.write("boards/acme.h", "int acme_lane(void);\n")
    clport.write(
        "small.toml", 'extends = "boards/base.toml"\ndefines = ["A=2"]\nlocal_mem_size = 64\nextensions = []\n'
    )
    (target,) = targets(clport, "small.toml")
    assert (target["name"], target["c_version"], target["local_mem_size"]) == ("small", "3.0", 64)
    assert target["defines"] == ["B", "A=2"]
    assert "__opencl_c_fp64" not in target["features"]
    clport.write("k.cl", "__kernel void k(__global int *x) { x[A] = acme_lane() + B; }\n")
    assert clport("lint", "--target", "small.toml", "k.cl").check()["status"] == "pass"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("t.toml", "local_mem = 1\n", "t.toml:1:1: error: unknown key 'local_mem'"),
        ("t.toml", "address_bits = 16\n", "32 or 64"),
        ("t.toml", "c_version = 1.2\n", "a string in quotes"),
        ("t.toml", "local_mem_size = -1\n", "at least 0"),
        ("t.toml", 'extensions = ["a,b"]\n', "not a C identifier"),
        ("t.toml", 'defines = ["-DX"]\n', "NAME=VALUE"),
        ("t.toml", 'declarations = "gone.h"\n', "does not exist"),
        ("t.toml", 'extends = "t.toml"\n', "circle"),
        ("t.toml", 'extends = "cl1.2-mim"\n', "did you mean 'cl1.2-min'"),
        ("t.toml", "# nothing\n", "empty"),
        ("t.txt", "Number of platforms   0\n", "no device"),
        ("t.txt", OTHER_TOOL, "no device"),
        ("t.json", '{"platforms": [], "devices": []}', "no device"),
    ],
)
def test_bad_files_are_refused(clport, name, text, said):
    clport.write(name, text.encode())
    outcome = clport("targets", name)
    assert outcome.status == 2
    assert said in outcome.err


@pytest.mark.parametrize("arguments", [["dump.txt", "--name", "TURBO"], ["adreno-650"], ["cl3.0-max"]])
def test_a_saved_target_reads_back_the_same(clport, arguments):
    clport.write("dump.txt", (PLAIN + PLAIN.replace("Turbo", "Eco")).encode())
    (original,) = targets(clport, *arguments, "-o", "saved/mine.toml")
    assert targets(clport, "saved/mine.toml") == [original]
    assert "share/clport" not in (clport.folder / "saved/mine.toml").read_text()


def test_an_installed_device_is_saved(clport, pocl):
    (original,) = targets(clport, "--device", pocl, "-o", "here.toml")
    assert original["type"] == "cpu"
    assert targets(clport, "here.toml") == [original]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["dump.txt", "-o", "t.toml"], 2, "--name"),
        (["dump.txt", "--name", "other", "-o", "t.toml"], 2, "matches none"),
        (["dump.txt", "--name", "eco", "-o", "dump.txt"], 2, "ends in .toml"),
        (["--device", "no-such-device", "-o", "t.toml"], 77, "no-such-device"),
    ],
)
def test_saving_needs_one_target(clport, arguments, status, said):
    dump = clport.write("dump.txt", (PLAIN + PLAIN.replace("Turbo", "Eco")).encode())
    outcome = clport("targets", *arguments)
    assert (outcome.status, list(clport.folder.iterdir())) == (status, [dump])
    assert said in outcome.err


def test_a_quirk_of_an_option_is_reported_for_its_target_alone(clport):
    clport.write("k.cl", "kernel void k(global int *to) { to[0] = dim; }\n")
    checks = clport("lint", "k.cl", "-Ddim=1", "--target=cl1.1-min", "--target=mesa-clover").checks()
    assert [[finding["rule"] for finding in check["findings"]] for check in checks] == [[], ["compiler-quirk"]]


def test_a_targets_declarations_are_not_the_users_unchecked_code(clport):
    clport.write("k.cl", "kernel void k(global int *x) { x[0] = 1; }\n")
    assert clport("lint", "k.cl", "--target=adreno-650").results["unchecked"] == []
