"""What counts as a difference between a kernel's struct and the host's, and what does not."""

import pytest

KERNEL = "__kernel void k(__global S* s) {}\n"
HOST = "#include <CL/cl.h>\n#include <stddef.h>\n#include <stdint.h>\n"
ALL = "x86_64-linux, i686-linux, aarch64-linux and x86_64-msvc"


def declare(text):
    """Members alone stand for a struct S that holds them."""
    return f"{text}\n" if " S" in text else f"typedef struct {{ {text} }} S;\n"


def compare(clport, device, host):
    clport.write("k.cl", declare(device) + KERNEL)
    clport.write("host.h", HOST + declare(host))
    return clport("layout", "k.cl", "--host", "host.h", "--no-devices", "--target", "cl3.0-max")


AGREE = {
    "same": ("int a; float b;", "cl_int a; cl_float b;"),
    "other names": ("int a; float b;", "int count; float weight;"),
    "names in another style": ("int numItems; float b;", "int m_num_items; float b_;"),
    "signedness": ("uint a; char b[4];", "int a; uint8_t b[4];"),
    "host padding": ("char a; float2 p;", "char a; char unnamed[7]; cl_float2 p;"),
    "padding of two types": ("float4 v; float m; float pad[3];", "cl_float4 v; float m; char _pad[12];"),
    "kernel padding": ("char a; char reserved[3]; int b;", "char a; int b;"),
    "array for vector": ("float4 v;", "float v[4];"),
    "struct for vector": ("float4 v;", "struct { float x, y, z, w; } v;"),
    "vector for array": ("float v[4];", "cl_float4 v;"),
    "fields for vector": ("float2 v;", "float x, y;"),
    "three-vector": ("float3 v; int3 w;", "float v[3]; int pad; cl_int3 w;"),
    "alignment alone": ("long a; long b;", "int64_t a; int64_t b;"),
    "nested against flat": ("struct { int a; int b; } in; int c;", "int a; int b; int c;"),
    "other dimensions": ("float m[4][4];", "float m[16];"),
    "rows as vectors": ("float8 m[2];", "float m[4][4];"),
    "enum": ("enum { A, B } kind; int n;", "enum Kind { A, B } kind; int n;"),
    "enum against int": ("int kind;", "enum class Kind : uint32_t { a } kind;"),
    "half": ("half h; half g;", "cl_half h; uint16_t g;"),
    "union": ("union { int i; float f; } u;", "union { float f; int i; } u;"),
    "anonymous union": ("int a; union { int i; float f; };", "int a; union { int i; float f; };"),
    "union as a view": ("union { float4 v; uint bits[4]; } u;", "cl_float4 u;"),
    "packed": (
        "typedef struct __attribute__((packed)) { char a; float2 p; } S;",
        "#pragma pack(push, 1)\ntypedef struct { char a; float p[2]; } S;\n#pragma pack(pop)",
    ),
    "aligned": ("char a; float4 v;", "char a; alignas(16) float v[4];"),
    "base class": ("int a; float b;", "struct Tag {}; struct B : Tag { int a; }; struct S : B { float b; };"),
    "std::array": ("float4 v; uint n[4];", "#include <array>\nstruct S { std::array<float, 4> v; cl_uint4 n; };"),
    "huge arrays out of step": ("struct { float x, y, z; } p[100000000];", "cl_float2 q[150000000];"),
    "flexible array": ("int n; float data[];", "int n; float data[];"),
}

DIFFER = {
    "vector alignment": (
        "char a; float2 p;",
        "char a; float p[2];",
        f"S.p is at offset 8 in the kernel, but at 4 on {ALL}",
    ),
    "packed on the host": (
        "char a; float2 p;",
        "#pragma pack(1)\ntypedef struct { char a; cl_float2 p; } S;",
        "S.p is at offset 8 in the kernel, but at 1",
    ),
    "packed in the kernel": (
        "typedef struct __attribute__((packed)) { char a; int b; } S;",
        "char a; int b;",
        "S.b is",
    ),
    "aligned in the kernel": (
        "typedef struct { int a; } __attribute__((aligned(16))) S;",
        "int a;",
        "S takes 16 bytes",
    ),
    "MSVC does not align": (
        "float4 v; float m;",
        "cl_float4 v; cl_float m;",
        "32 bytes in the kernel, but 20 on x86_64-msvc",
    ),
    "i686 aligns less": ("int a; double b;", "int a; double b;", "but at 4 on i686-linux"),
    "long": ("long a;", "long a;", "a 4-byte integer on i686-linux and x86_64-msvc"),
    "size_t on the host": ("ulong n;", "size_t n;", "on i686-linux"),
    "fast integer": ("int n;", "int_fast32_t n;", "on x86_64-linux and aarch64-linux"),
    "wchar_t": ("int c;", "wchar_t c;", "on x86_64-msvc"),
    "order": ("float x; float y;", "float y; float x;", "S.x is at offset 0 in the kernel, but at 4"),
    "order in another style": ("int rowCount; int cols;", "int m_cols; int m_row_count;", "S.rowCount is at"),
    "order inside": ("struct { int a, b; } in[2];", "struct { int b, a; } other[2];", "S.in[0].a is at"),
    "int against float": ("int a; float b;", "int a; int b;", "S.b is a 4-byte floating-point number"),
    "kind under other names": ("int a; float b;", "float x; int y;", "S.a is a 4-byte integer"),
    "kind of a vector": ("float4 v;", "cl_int4 v;", "S.v.s0 is"),
    "kind of one lane": ("float4 v;", "struct { float x, y, z; int w; } v;", "S.v.s3 is"),
    "half against short": ("half h;", "short h;", "S.h is"),
    "double against floats": ("double d;", "float a, b;", "S.d is an 8-byte"),
    "kind in a union": ("union { int i; float f; } u;", "union { int i; unsigned f; } u;", "S.u.f is"),
    "size of a union": ("union { int i; char c[6]; } u;", "union { int i; char c[4]; } u;", "S.u.c takes 6"),
    "array length": ("char name[6]; int n;", "char name[8]; int n;", "S.name takes 6 bytes"),
    "transposed": ("float m[2][8];", "float m[8][2];", "S.m has a stride of 32 bytes in the kernel, but 8"),
    "transposed vectors": ("float4 m[3];", "float m[4][3];", "S.m has a stride of 16 bytes in the kernel, but 12"),
    "stride": ("float3 p[4];", "float p[4][3]; float pad[4];", "S.p has a stride of 16 bytes in the kernel, but 12"),
    "stride of structs": (
        "struct { float2 a; float b; } e[2];",
        "struct { float a[2], b; } e[2]; int pad[2];",
        "stride",
    ),
    "end of a huge array": ("float a[100000000];", "float b[99999999]; int c;", "S.a[99999999] is"),
    "field missing": ("int a; short b; short c;", "int a; short b;", "S.c is a 2-byte integer at offset 6"),
    "field added": ("int a;", "int a; int b;", "S takes 4 bytes in the kernel, but 8"),
    "small enum": ("enum { A } kind; int n;", "enum class Kind : uint8_t { a } kind; int n;", "S.kind is"),
    "bool on the host": ("uchar flag;", "bool flag;", "a 1-byte bool"),
    "bool against int": ("int flag;", "bool flag; char pad[3];", "a 1-byte bool"),
    "pointer on the host": ("ulong p;", "void* p;", "an 8-byte pointer"),
    "bit-fields": ("uint flags;", "unsigned a : 4, b : 28;", "a bit-field"),
    "vtable": ("int a;", "struct S { virtual ~S(); int a; };", "S.a is at offset 0"),
    "flexible array": ("int n; float data[];", "int n; int data[];", "S.data[0] is"),
    "bool": ("bool on; int n;", "bool on; int n;", "S.on is of type bool, which host and device cannot share"),
    "pointer": ("__global float* p;", "float* p;", "S.p is a pointer"),
    "size_t": ("int a; size_t n;", "int a; size_t n;", "S.n is of type size_t"),
}


@pytest.mark.parametrize("name", AGREE)
def test_agreement(clport, name):
    outcome = compare(clport, *AGREE[name])
    assert (outcome.status, outcome.findings(), outcome.check()["reason"]) == (0, [], "")
    assert [layout["verdict"] for layout in outcome.check()["layouts"]] == ["agrees"]


@pytest.mark.parametrize("name", DIFFER)
def test_difference_is_named_and_the_suggestion_mends_it(clport, name):
    device, host, message = DIFFER[name]
    outcome = compare(clport, device, host)
    (finding,) = outcome.findings()
    assert (outcome.status, finding["rule"], finding["file"]) == (1, "struct-layout", "k.cl")
    assert message in finding["message"]

    clport.write("shared.h", outcome.check()["layouts"][0]["suggestion"])
    clport.write("k.cl", '#include "shared.h"\n' + KERNEL)
    mended = clport(
        "layout", "k.cl", "--host", "shared.h", "--no-devices", "--target", "cl1.2-max", "--target", "cl3.0-max"
    )
    assert [(check["status"], check["reason"]) for check in mended.checks()] == [("pass", "")] * 2


@pytest.mark.parametrize(("statement", "status"), [("s->pad = 0;", 0), ("s->a = s->pad;", 1)])
def test_a_member_that_the_kernel_reads_is_no_padding(clport, statement, status):
    clport.write("k.cl", f"{declare('int a; int pad;')}__kernel void k(__global S* s) {{ {statement} }}")
    clport.write("host.h", declare("int a; float pad;"))
    assert clport("layout", "k.cl", "--host", "host.h", "--no-devices").status == status


def test_the_terminal_shows_both_declarations_and_layouts(clport):
    outcome = compare(clport, "char a;\nfloat2 p;", "char a;\n\nfloat p[2];")
    (finding,) = outcome.findings()
    assert (finding["line"], [(note["file"], note["line"]) for note in finding["notes"]]) == (2, [("host.h", 6)])
    rows = [" ".join(line.split()) for line in outcome.out.splitlines()]
    assert "1 | 7 (padding) | 3 (padding)" in rows
    assert "8 |> 8 p: float2 |" in rows
    assert "| cl_uchar pad0[7];" in rows
    device, host = outcome.check()["layouts"][0]["sides"]
    assert (device["size"], host["size"], len(host["on"]), host["first_difference"]) == (16, 12, 4, "p")


def nested(depth, copies):
    members = "".join(f" T{{0}} m{i};" for i in range(copies))
    levels = [f"typedef struct {{{members.format(i)} }} T{i + 1};" for i in range(depth)]
    return "\n".join(["typedef char T0;", *levels, f"typedef T{depth} S;"])


@pytest.mark.parametrize(
    ("text", "limit"),
    [(nested(3000, 1), "64 structs deep"), (nested(28, 2), "50000 members"), ("char a[5000000000];", "4 GiB")],
    ids=["deep", "wide", "large"],
)
def test_a_struct_past_a_limit_is_refused(clport, text, limit):
    outcome = compare(clport, text, text)
    assert (outcome.status, outcome.check()["status"]) == (1, "error")
    assert limit in outcome.check()["reason"]
