"""Which structs are shared, how each finds its partner, and how the host's files are read."""

import json

import pytest

KERNEL = "typedef struct { int n; float x; } S;\n__kernel void k(__global S* s) {}\n"
RIGHT = "struct S { int n; float x; };\n"
WRONG = "struct S { float x; int n; };\n"


def layout(clport, *arguments):
    return clport("layout", "--no-devices", "--target", "cl3.0-max", *arguments)


def project(clport, keys, kernel=KERNEL):
    clport.write("k.cl", kernel)
    clport.write("clport.toml", f'[[program]]\neach = "*.cl"\n{keys}\n')
    return layout(clport)


def verdicts(outcome):
    return {report["name"]: report["verdict"] for check in outcome.checks() for report in check["layouts"]}


USES = {
    "by value": ("__kernel void k(S s) {}", True),
    "constant": ("__kernel void k(__constant S* s) {}", True),
    "nested": ("typedef struct { S in[2]; } O; __kernel void k(__global O* o) {}", True),
    "pointer to array": ("__kernel void k(__global S (*s)[4]) {}", True),
    "cast": ("__kernel void k(__global char* b) { ((__global S*)(b + 16))->b = 0; }", True),
    "implicit cast": ("__kernel void k(__global void* b) { __global S* s = b; }", True),
    "cast in a helper": (
        "void f(__global int* b) { (__global S*)b; } __kernel void k(__global int* b) { f(b); }",
        True,
    ),
    "generic pointer": (
        "void f(char* p) { (S*)p; } __kernel void k(__global char* b) { char* q = b; f(q + 8); }",
        True,
    ),
    "helper never called": ("void f(__global int* b) { (__global S*)b; } __kernel void k() {}", False),
    "private": ("void f(S* s) {} __kernel void k() { S s; char c[8]; f(&s); f((S*)c); }", False),
    "local": ("__kernel void k(__local S* s) { __local S t[4]; }", False),
    "own table": ("__constant int t[2] = {0}; __kernel void k() { (__constant S*)&t[1]; }", False),
    "null": ("__kernel void k() { __global S* s = 0; }", False),
}


@pytest.mark.parametrize("name", USES)
def test_only_structs_that_cross_to_the_host_count(clport, name):
    use, is_shared = USES[name]
    clport.write("k.cl", f"typedef struct {{ bool b; }} S;\n{use}\n")
    outcome = layout(clport)
    assert outcome.places("struct-layout") == ([("k.cl", 1, 23)] if is_shared else [])
    assert outcome.status == (1 if is_shared else 77)


def test_every_unshareable_member_is_found_with_no_host(clport):
    members = ["bool a[2]", "__global int* b", "size_t c", "ptrdiff_t d", "intptr_t e", "uintptr_t f", "count g"]
    clport.write(
        "k.cl", "typedef size_t count; struct S {\n" + ";\n".join(members) + ";};\n__kernel void k(struct S s) {}"
    )
    outcome = clport("layout", "--no-devices")
    assert [line for _, line, _ in outcome.places("struct-layout")] == list(range(2, 9))


# In each, MEMBERS are right or wrong.
HOSTS = {
    "C only": ("host.h", "typedef struct S { MEMBERS } S; struct T { int class; };"),
    "C keyword inside": ("host.h", 'struct S { _Static_assert(1, ""); union { struct { MEMBERS }; char new; }; };'),
    "C source": ("host.c", "#include <stdio.h>\nstruct S { MEMBERS };\nint main() { FILE* f = fopen(0, 0); }"),
    "inside main": ("host.cpp", "int main() { struct S { MEMBERS } s; }"),
    "one namespace": ("host.hpp", "namespace a::b { struct S { MEMBERS }; }"),
    "global before namespace": ("host.hpp", "namespace ui { struct S { char c; }; } struct S { MEMBERS };"),
    "alias of a template": ("host.hpp", "template <class T> struct B { MEMBERS }; using S = B<int>;"),
    "errors outside": ("host.hpp", "#include <vector>\nstd::vector<int> v;\nstruct S { MEMBERS };\nstd::string f();"),
    "errors in methods": (
        "host.hpp",
        "#include <string>\nstruct S { MEMBERS\nstd::string name() const;\nfloat f() { return std::sqrt(x); } };",
    ),
    "errors in friends and aliases": (
        "host.hpp",
        "struct S { using V = std::vector<int>; friend std::ostream& f(); MEMBERS static std::string name; };",
    ),
    "errors in initialisers": ("host.hpp", "struct S { MEMBERS char none[0] = std::numeric_limits<int>::max(); };"),
    "types through other headers": ("host.hpp", "#include <vector>\nstruct S { MEMBERS std::uint8_t none[0]; };"),
    "opencl.hpp": ("host.hpp", "#include <CL/opencl.hpp>\ncl::Buffer b;\nstruct S { MEMBERS cl_mem none[0]; };"),
    "Apple's header": ("host.h", "#include <OpenCL/opencl.h>\n#include <CL/opencl.h>\nstruct S { MEMBERS };"),
    "saved on Windows": ("mes en-têtes/host.h", "\ufeff// é\r\nstruct S {\r\nMEMBERS\r\n};"),
}


@pytest.mark.parametrize("name", HOSTS)
@pytest.mark.parametrize(("members", "verdict"), [("int n; float x;", "agrees"), ("float x; int n;", "differs")])
def test_host_file_is_read_on_every_abi(clport, name, members, verdict):
    file, text = HOSTS[name]
    clport.write("k.cl", KERNEL)
    clport.write(file, text.replace("MEMBERS", members))
    (report,) = layout(clport, "--host", file).check()["layouts"]
    assert (report["verdict"], report["reason"]) == (verdict, "")
    assert sum(len(side["on"]) for side in report["sides"][1:]) == 4


BROKEN = {
    "unknown member": "struct S { int n; float x; mystery m; };",
    "dropped member": "struct S { int n; float x; lib::vector<int> v; };",
    "typedef": "typedef mystery real;\nstruct S { int n; real x; };",
    "constant": "enum { A = MYSTERY, N };\nstruct S { int n; float x[N]; };",
    "alias": "struct S { using V = lib::vector<int>; int n; float x; V v; };",
    "after an initialiser": "struct S { int n = 0; float x = 0; /* v = 0 */ lib::vector<int> v; };",
    "nested": "struct I { int n; mystery m; };\nstruct S { I i; float x; };",
    "macro for members": "struct S { int n; float x; MORE_FIELDS(); };",
    "trailing macro": "struct S { int n; float x; } ALIGNED(16);",
    "two namespaces": "namespace a { struct S { int n; float x; }; } namespace b { struct S { char c; }; }",
}


@pytest.mark.parametrize("name", BROKEN)
def test_an_error_inside_the_struct_is_never_a_pass(clport, name):
    clport.write("k.cl", KERNEL)
    clport.write("host.h", BROKEN[name])
    outcome = layout(clport, "--host", "host.h")
    assert (outcome.status, outcome.check()["status"], outcome.findings()) == (1, "error", [])
    assert "S is unchecked on x86_64-linux, i686-linux" in outcome.out


def test_this_machines_headers_serve_only_its_own_abi(clport):
    clport.write("host.h", "#include <sys/types.h>\nstruct S { pid_t n; float x; };")
    outcome = project(clport, 'host = "host.h"\nhost_options = "-I/usr/include -isystem /usr/include/x86_64-linux-gnu"')
    (report,) = outcome.check()["layouts"]
    assert (outcome.status, [len(side["on"]) for side in report["sides"]]) == (0, [1, 1])
    assert "x86_64-msvc: host.h:2: unknown type name 'pid_t'" in outcome.out


def test_a_kernels_own_stdint_does_not_reach_the_host(clport):
    clport.write("stdint.h", "typedef long int32_t;")
    clport.write("host.h", "#include <stdint.h>\nstruct S { int32_t n; float x; };")
    check = project(clport, 'host = "host.h"').check()
    assert (check["status"], check["reason"]) == ("pass", "")


def test_a_missing_header_of_the_hosts_is_named(clport):
    clport.write("host.h", '#include <vector>\n#include "config.h"\n' + RIGHT)
    assert "host.h was read without config.h, which could not be found" in project(clport, 'host = "host.h"').out


def test_the_user_chooses_abis(clport):
    clport.write("host.h", "struct S { long n; };")
    kernel = "struct S { long n; }; __kernel void k(struct S s) {}"
    assert project(clport, 'host = "host.h"\nhost_abis = ["aarch64-macos", "x86_64-linux"]', kernel).status == 0
    for abi in ["armv7-linux", "i686-msvc", "x86_64-mingw"]:
        assert layout(clport, "--host-abi", abi).findings()[0]["message"].endswith(f"integer on {abi}")
    refused = layout(clport, "--host-abi", "x86-64-linux")
    assert (refused.status, "did you mean 'x86_64-linux'" in refused.err) == (2, True)


def test_one_header_for_both_sides_may_take_the_programs_macro(clport):
    clport.write("shared.h", "#ifdef KERNEL\ntypedef float4 cl_float4;\n#endif\ntypedef struct { cl_float4 v[N]; } S;")
    outcome = project(
        clport, 'host = "shared.h"\noptions = "-DKERNEL -DN=3"', '#include "shared.h"\n__kernel void k(S s) {}'
    )
    assert (outcome.status, "shared.h was read with the program's -DN=3" in outcome.out) == (0, True)


def test_pairs_name_namespaces_instances_and_opaque_fields(clport):
    clport.write(
        "host.hpp",
        """
        namespace a { struct Ref { void* handle; int n, m; }; }
        namespace b { struct Ref { char c; }; template <class T, int N> struct Box { a::Ref ref; T v[N]; }; }
        """,
    )
    kernel = (
        "typedef struct { char8 mem; int n, m; } R; typedef struct { R ref; REAL v[2]; } B; __kernel void k(B b) {}"
    )
    keys = 'host = "host.hpp"\nhost_abis = "x86_64-linux"\nmatrix = { REAL = ["int", "float"] }\nhost_macros = "REAL"\n'
    pairs = 'pair = [{ device = "B", host = "b::Box<%s, 2>" }, { device = "R", host = "a::Ref", opaque = [%s] }]'

    def statuses(element, opaque):
        return [check["status"] for check in project(clport, keys + pairs % (element, opaque), kernel).checks()]

    assert statuses("REAL", '"mem"') == ["pass", "pass"]
    assert statuses("float", '"mem"') == ["fail", "pass"]
    assert statuses("REAL", "") == ["fail", "fail"]
    assert statuses("Mystery", '"mem"') == ["error", "error"]
    typo = project(clport, keys + pairs % ("REAL", '"men"'), kernel)
    assert (typo.status, "did you mean 'mem'" in typo.err) == (2, True)


def test_an_opaque_field_must_still_have_its_size(clport):
    clport.write("host.h", "struct S { void* p; };")
    keys = 'host = "host.h"\npair = [{ device = "S", opaque = "p" }]'
    outcome = project(clport, keys, "typedef struct { __global int* p; } S; __kernel void k(__global S* s) {}")
    assert [f["message"] for f in outcome.findings()] == ["S.p takes 8 bytes in the kernel, but 4 on i686-linux"]


@pytest.mark.parametrize(("database", "keys"), [("build", ""), ("out/debug", 'compile_commands = "out/debug"')])
@pytest.mark.parametrize("host", ["src/main.cpp", "src/types.h"])
def test_flags_come_from_compile_commands(clport, database, keys, host):
    clport.write("config/real.h", "typedef REAL real;")
    clport.write("src/types.h", "#include <real.h>\nstruct S { int n; real x; };")
    clport.write("src/main.cpp", '#include "types.h"')
    for real, status in [("float", 0), ("double", 1)]:
        command = f"g++ -I../config -D REAL={real} -Xclang -load -Xclang no.so -MD -MF made.d -o made.o -c main.cpp"
        entry = {"directory": str(clport.folder / "src"), "file": "main.cpp", "command": command}
        clport.write(f"{database}/compile_commands.json", json.dumps([entry]))
        outcome = project(clport, f'host = "{host}"\n{keys}')
        assert (outcome.status, outcome.check()["reason"]) == (status, "")
    assert not list(clport.folder.rglob("made.*"))


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [("compile_commands.json", b'[{"file": ', "not valid JSON"), ("host.h", RIGHT.encode("utf-16"), "UTF-16")],
)
def test_a_file_that_cannot_be_read_is_bad_input(clport, file, content, cause):
    clport.write("host.h", RIGHT)
    clport.write(file, content)
    outcome = project(clport, 'host = "host.h"')
    assert (outcome.status, file in outcome.err, cause in outcome.err) == (2, True, True)


def test_a_base_that_cannot_be_initialised_does_not_stop_the_comparison(clport):
    bases = "struct A { A(int); }; struct B : A { B() {} }; struct C : A { using A::A; }; struct D : C { D() {} };"
    clport.write("host.h", bases + "struct S { int n; float x; };")
    assert project(clport, 'host = "host.h"').status == 0


def test_host_options_can_change_the_layout(clport):
    clport.write("host.h", "enum E { A }; struct S { enum E n; float x; };")
    assert project(clport, 'host = "host.h"\nhost_options = "-O2 -std=c11"').status == 0
    assert project(clport, 'host = "host.h"\nhost_options = "-fshort-enums"').status == 1


def test_a_struct_with_no_partner_is_unpaired_and_the_file_is_reported(clport):
    clport.write("host.h", "struct Other { int n; };")
    outcome = project(clport, 'host = "host.h"\npair = [{ device = "Typo" }]')
    assert (outcome.status, verdicts(outcome)) == (77, {"S": "unpaired"})
    assert [file for file, _, _ in outcome.places("unpaired-host")] == ["clport.toml", "host.h"]
    assert layout(clport, "--fail-on", "warning").status == 1


def test_a_header_that_only_some_programs_use_is_no_alarm(clport):
    clport.write("host.h", RIGHT)
    clport.write("plain.cl", "__kernel void plain() {}")
    outcome = project(clport, 'host = "host.h"')
    assert (outcome.status, outcome.findings()) == (0, [])
    assert layout(clport, "plain.cl").findings() == []


def test_a_struct_inside_an_unpaired_one_is_still_compared(clport):
    clport.write("host.h", WRONG)
    kernel = "typedef struct { int n; float x; } S; typedef struct { S s; } O; __kernel void k(O o) {}"
    assert verdicts(project(clport, 'host = "host.h"', kernel)) == {"O": "unpaired", "S": "differs"}


def test_every_host_files_copy_is_compared(clport):
    clport.write("a.c", RIGHT)
    clport.write("b.c", WRONG)
    (finding,) = project(clport, 'host = ["a.c", "b.c"]').findings()
    assert finding["notes"][0]["file"] == "b.c"


def test_a_change_in_an_included_host_header_is_seen(clport):
    clport.write("host.h", '#include "inner.h"')
    for text, status in [(RIGHT, 0), (WRONG, 1)]:
        clport.write("inner.h", text)
        assert project(clport, 'host = "host.h"').status == status


def test_a_program_that_lacks_a_header_needs_configuration(clport):
    clport.write("host.h", RIGHT)
    outcome = project(clport, 'host = "host.h"', '#include "absent.h"\n__kernel void k(__global S* s) {}')
    assert (outcome.check()["status"], outcome.rules()) == ("error", {"needs-configuration"})


def test_a_macro_that_only_the_code_lacks_does_not_stop_the_comparison(clport):
    clport.write("host.h", WRONG)
    assert project(clport, 'host = "host.h"', KERNEL.replace("{}", "{ s->n = TILE; }")).rules() == {"struct-layout"}
