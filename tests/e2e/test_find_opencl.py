"""cmake/FindOpenCL.cmake on mock SDK trees, with the system's own OpenCL in sight."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from cmake_project import run, tool, write, write_project

from harness import ROOT

HEADER = "#define CL_VERSION_1_0 1\n#define CL_VERSION_{} 1\nint clGetPlatformIDs(unsigned, void*, unsigned*);\n"
FUNCTION = "int clGetPlatformIDs(unsigned n, void* p, unsigned* c) { return 0; }"
MINGW = "x86_64-w64-mingw32-"


def headers(folder, version="1_2"):
    write(folder / "CL/cl.h", HEADER.format(version))
    return folder


def library(path, *flags, code=FUNCTION):
    """It has no soname unless a flag gives one, which is the harder case: CMake then links it by -l."""
    source = write(path.parent / "stub.c", code)
    run("gcc", "-shared", "-fPIC", "-nostdlib", *flags, source, "-o", path, check=True)
    return path


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


@pytest.fixture
def sdk(tmp_path):
    return tmp_path / "an SDK [é]"


@pytest.fixture
def find(tmp_path):
    """Configures, in the same build folder each time, a project that holds only a copy of the module."""
    source, build = tmp_path / "app", tmp_path / "build"
    write(source / "main.c", "#include <CL/cl.h>\nint main(void) { return clGetPlatformIDs(0, 0, 0); }")
    shutil.copy(ROOT / "cmake/FindOpenCL.cmake", source)

    def configure(*arguments, env=None, request="", languages="C", before=""):
        body = f"""
            set(CMAKE_MODULE_PATH "${{PROJECT_SOURCE_DIR}}")
            {before}
            find_package(OpenCL {request})
            file(WRITE "${{CMAKE_BINARY_DIR}}/found" "${{OpenCL_FOUND}}\\n${{OpenCL_INCLUDE_DIRS}}\\n"
                 "${{OpenCL_LIBRARY}}\\n${{OpenCL_VERSION_STRING}} ${{OpenCL_VERSION_MAJOR}} ${{OpenCL_VERSION_MINOR}}")
            if(NOT "${{OpenCL_VERSION}}" STREQUAL "${{OpenCL_VERSION_STRING}}")
              message(SEND_ERROR "OpenCL_VERSION is ${{OpenCL_VERSION}}")
            endif()
            if(OpenCL_FOUND AND CMAKE_C_COMPILER_LOADED)
              add_executable(app main.c)
              target_link_libraries(app OpenCL::OpenCL)
            endif()
            """
        write_project(source, languages, body)
        done = run("cmake", "-GNinja", "-S", source, "-B", build, *arguments, env=env, cwd=tmp_path)
        found, include, binary, version = (build / "found").read_text().split("\n")
        return SimpleNamespace(
            status=done.returncode,
            output=done.stdout,
            found=found == "TRUE",
            parts=(Path(include).resolve(), Path(binary).resolve()),
            version=version,
            build=lambda: run("cmake", "--build", build, check=True),
        )

    return configure


def plain_sdk(root, version="1_2"):
    return headers(root / "include", version), library(root / "lib/libOpenCL.so")


def is_from_system(path):
    return path.is_relative_to("/usr")


@pytest.mark.parametrize(
    ("variable", "include", "good", "wrong"),
    [
        ("AMDAPPSDKROOT", "include", "lib/x86_64/sdk/libOpenCL.so", "lib/x86/libOpenCL.so"),
        ("INTELFPGAOCLSDKROOT", "host/include", "host/linux64/lib/libalteracl.so", "host/arm32/lib/libOpenCL.so"),
        ("OPENCL_ROOT", "dev/api/hdr", "vendor/lib64/egl/libGLES_mali.so", "vendor/lib/egl/libGLES_mali.so"),
        ("OpenCL_ROOT", "a b/c/d/e/f/g/h/i", "x/y z/release/libOpenCL.so.1", "x/libOpenCL.so"),
    ],
)
def test_layouts(find, sdk, variable, include, good, wrong):
    parts = headers(sdk / include), library(sdk / good)
    library(sdk / wrong, "-m32")
    link(sdk / "lib/x86_64/libOpenCL.so", "gone")
    result = find("-DCMAKE_C_FLAGS=-Wall -Wmissing-prototypes -Werror", env={variable: sdk})
    assert (result.status, result.parts, result.version) == (0, parts, "1.2 1 2")
    result.build()


def test_order_of_settings_and_changes_in_one_build_folder(find, tmp_path):
    vendor, prefix, root, other, explicit = (plain_sdk(tmp_path / name) for name in "vproe")
    assert all(map(is_from_system, find(env={"CONDA_PREFIX": tmp_path / "app"}).parts))
    env = {"CUDA_PATH": tmp_path / "v"}
    assert find(env=env).parts == vendor
    assert find().parts == vendor
    assert find(f"-DCMAKE_PREFIX_PATH={tmp_path}/p", env=env).parts == prefix
    assert find("-DOpenCL_ROOT=r", env=env).parts == root
    assert find("-DOpenCL_ROOT=o").parts == other
    assert find("-DOpenCL_LIBRARY_DIR=r/lib").parts == (other[0], root[1])
    assert find(f"-DOpenCL_INCLUDE_DIR={explicit[0]}").parts == (explicit[0], root[1])
    assert find(f"-DOpenCL_LIBRARY={explicit[1]}", "-DOpenCL_ROOT=r").parts == explicit
    assert find("-UOpenCL_*").parts == prefix


def test_half_an_sdk_is_completed_from_the_system(find, sdk, tmp_path):
    headers(sdk / "inc")
    wrong = library(sdk / "lib/libOpenCL.so", "-m32")
    result = find(f"-DOpenCL_ROOT={sdk}", languages="CXX")
    assert result.parts[0] == sdk / "inc" and is_from_system(result.parts[1])
    assert "library from the system" in result.output and f"{wrong} does not build" in result.output

    runtime = library(tmp_path / "runtime/libOpenCL.so.1", "-Wl,-soname,libOpenCL.so.1")
    result = find(f"-DOpenCL_ROOT={runtime.parent}", languages="CXX")
    assert is_from_system(result.parts[0]) and result.parts[1] == runtime
    assert "headers from the system" in result.output


def test_useless_root_is_an_error_that_lists_each_candidate(find, sdk):
    write(sdk / "include/CL/cl.h", "#error broken\n")
    refused = {
        sdk / "include": "#error broken",
        library(sdk / "x86/libOpenCL.so", "-m32"): "wrong format",
        library(sdk / "other/libOpenCL.so", code="int unrelated;"): "undefined reference",
        link(sdk / "lib/libOpenCL.so", "gone"): "dangling link",
    }
    for _ in ("first", "again"):
        result = find(f"-DOpenCL_ROOT={sdk}", request="QUIET")
        assert result.status != 0 and not result.found
        for path, reason in refused.items():
            assert any(f"{path} " in line and reason in line for line in result.output.splitlines())
    assert find("-DOpenCL_ROOT=").found


@pytest.mark.parametrize("setting", ["OpenCL_ROOT", "OpenCL_LIBRARY_DIR", "OpenCL_LIBRARY", "OpenCL_INCLUDE_DIR"])
def test_mistyped_path_never_falls_back_to_the_system(find, setting):
    result = find(f"-D{setting}=/no/such/place")
    assert result.status != 0 and not result.found
    assert f"{setting}=/no/such/place" in result.output


def test_loops_crowds_and_odd_names(find, sdk):
    parts = headers(sdk / "m/n/o/p"), library(sdk / "m/q/r/s/libOpenCL.so")
    plain_sdk(sdk.parent / "neighbour")
    for name, target in {"self": ".", "lib": ".", "m/up": "..", "out": "..", "top": "/", "knot": "knot"}.items():
        link(sdk / name, target)
    for name in ["z[", "z]x", "z;y", "z\\", "z*", 'z"${x}', *(f"z/{n}/a" for n in range(3000))]:
        (sdk / name).mkdir(parents=True)
    assert find(f"-DOpenCL_ROOT={sdk}").parts == parts


def test_both_parts_come_from_the_newest_sdk_that_links(find, sdk):
    plain_sdk(sdk / "9.2")
    newest = plain_sdk(sdk / "11.8")
    headers(sdk / "11.8/lib/python3/bundled/include")
    headers(sdk / "12.0/include")
    library(sdk / "12.0/lib/libOpenCL.so", "-m32")
    assert find(f"-DOpenCL_ROOT={sdk}").parts == newest


def test_requested_version(find, sdk):
    plain_sdk(sdk)
    result = find(env={"CUDA_PATH": sdk}, request="2.0")
    assert result.found and is_from_system(result.parts[0])
    result = find(f"-DOpenCL_ROOT={sdk}", request="2.0")
    assert not result.found and "unsuitable version" in result.output


def test_root_set_between_two_calls_without_a_compiler(find, sdk):
    parts = plain_sdk(sdk)
    before = f'find_package(OpenCL)\nset(OpenCL_ROOT "{sdk}")'
    assert find(languages="NONE", before=before).parts == parts


@pytest.mark.parametrize("name", ["OpenCL.lib", "libOpenCL.dll.a"])
def test_windows_by_mingw(find, sdk, name):
    compiler = tool(MINGW + "gcc")
    definition = write(sdk / "OpenCL.def", "LIBRARY OpenCL.dll\nEXPORTS\nclGetPlatformIDs\n")
    for folder, machine in {"x64": ["i386:x86-64"], "x86": ["i386", "--as-flags=--32"]}.items():
        (sdk / "lib" / folder).mkdir(parents=True)
        run(MINGW + "dlltool", "-m", *machine, "-d", definition, "-l", f"lib/{folder}/{name}", cwd=sdk, check=True)
    shutil.copytree("/usr/include/CL", sdk / "include/CL")
    result = find("-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={compiler}", env={"PROGRAMFILES(X86)": sdk})
    assert result.parts == (sdk / "include", sdk / "lib/x64" / name)
    assert f"lib/x86/{name} does not build" in result.output
    result.build()


def test_cross_build_refuses_the_hosts_files(find):
    result = find("-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={tool(MINGW + 'gcc')}", env={"OCL_ROOT": "/usr"})
    assert result.status == 0 and not result.found


def test_macos_framework_by_clang(find, sdk, tmp_path):
    tool("ld64.lld-16")
    framework = sdk / "System/Library/Frameworks/OpenCL.framework"
    write(framework / "Headers/cl.h", HEADER.format("1_2"))
    write(
        framework / "OpenCL.tbd",
        """
        --- !tapi-tbd
        tbd-version: 4
        targets: [ x86_64-macos ]
        install-name: /System/Library/Frameworks/OpenCL.framework/OpenCL
        exports: [ { targets: [ x86_64-macos ], symbols: [ _clGetPlatformIDs, dyld_stub_binder ] } ]
        ...
        """,
    )
    toolchain = f"""
        set(CMAKE_SYSTEM_NAME Darwin)
        set(CMAKE_C_COMPILER "{tool("clang-16")}")
        set(CMAKE_C_COMPILER_TARGET x86_64-apple-macos12)
        set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -nostdlib")
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
        """
    result = find("--toolchain", write(tmp_path / "macos.cmake", toolchain), env={"SDKROOT": sdk})
    assert (result.parts, result.version) == ((framework, framework), "1.2 1 2")
