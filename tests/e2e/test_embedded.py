"""Kernels in the strings of a host's source."""

import ast
import json

import pytest

BODY = "__kernel void scale(__global float* x) {"
FAULT = "x[0] *= 0.5;"

HOSTS = {
    "adjacent.c": f'const char* source =\n  "{BODY}\\n"  /* why */\n  "\\t\\x20{FAULT}\\n"\n  "}}\\n";\n',
    "continued.c": f'const char* source = "{BODY} \\\n  {FAULT} \\\n}}";\n',
    "trailing_blanks.c": f'#define SOURCE "{BODY} \\ \n  " \\\t\n  "{FAULT} }}"\n',
    "lines.c": f'const char* lines[] = {{\n  "{BODY}",\n  "{FAULT}",\n  "}}"\n}};\n',
    "macro.c": f'#define SOURCE "{BODY}" \\\n  "{FAULT}" \\\n  "}}"\n',
    "raw.cpp": f'auto source = R"cl(\n{BODY}\n  {FAULT} // )"\n}}\n)cl";\n',
    "stream.cpp": f'void f() {{\n  std::ostringstream s;\n  s << "{BODY}" << std::endl;\n  s << "{FAULT}}}";\n}}\n',
    "stringified.cpp": f"#define TEXT(...) #__VA_ARGS__\nconst char* s = TEXT(\n{BODY}\n  {FAULT}\n}});\n",
    "foreign_macro.cpp": f"const char* s = LIBRARY_SOURCE(\n\\n#define TWO 2\\n\n{BODY}\n  {FAULT}\n}});\n",
    "wrapped.cl": f"STRINGIFY(\n\\n#define ONE 1\n\\n\n{BODY}\n  {FAULT}\n}}\n)\n",
    "triple.py": f'program = cl.Program(context, """\n{BODY}\n  {FAULT}\n}}""").build()\n',
    "joined.py": f"source = '\\n'.join([\n  '{BODY}',\n  '{FAULT}',\n  '}}'])\n",
    "formatted.py": 'T = "float"\nsource = f"""\n__kernel void scale(__global {T}* x) {{\n  ' + FAULT + '\n}}"""\n',
    "hashed.rs": f"fn f<'a>(x: &'a str) {{}}\nstatic SOURCE: &'static str = r#\"\n{BODY}\n  {FAULT}\n}}\"#;\n",
    "Plus.java": f'class A {{ String s = "__kernel void " +\n  "scale(__global float* x) {{" +\n  "{FAULT}" + "}}"; }}',
    "Block.java": f'class A {{ String s = """\n  {BODY}\n    {FAULT}\n  }}"""; }}\n',
}


def place_of(clport, name, text="0.5"):
    lines = (clport.folder / name).read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()
    (place,) = [(name, n, line.index(text.encode()) + 1) for n, line in enumerate(lines, 1) if text.encode() in line]
    return place


@pytest.mark.parametrize("saved", [str.encode, lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()])
def test_findings_and_fixes_are_at_the_hosts_own_line_and_column(clport, saved):
    for name, text in HOSTS.items():
        clport.write(name, saved(text))
    outcome = clport("lint", ".")
    assert outcome.rules() == {"double-literal"}
    assert {finding["severity"] for finding in outcome.findings()} == {"error"}
    assert outcome.places("double-literal") == sorted(place_of(clport, name) for name in HOSTS)
    kernels = {(k["file"], k["line"], *k["stages"], k["guessed"]) for k in outcome.results["kernels"]}
    assert kernels == {(*place_of(clport, name, "scale")[:2], "lint", False) for name in HOSTS}

    assert clport("fix").status == 0
    for name, text in HOSTS.items():
        assert (clport.folder / name).read_bytes() == saved(text.replace("0.5", "0.5f"))
    ast.parse((clport.folder / "joined.py").read_bytes())
    assert clport("lint", ".", "--fail-on-skip").status == 0


def test_a_fix_never_reaches_across_literals(clport):
    text = f'const char* s = "{BODY} x[0] *= 0." "5; }}";\n'
    clport.write("split.c", text)
    assert clport("lint").rules() == {"double-literal"}
    clport("fix")
    assert (clport.folder / "split.c").read_text() == text


def test_other_languages_prose_and_disabled_code_are_no_kernels(clport):
    kernel = f"{BODY} {FAULT} }}"
    clport.write(
        "others.cpp",
        f"""
        auto cuda = R"(extern "C" __global__ void kernel(float* x) {{ x[threadIdx.x] = 0; }})";
        auto metal = R"(kernel void add(device float* x [[buffer(0)]], uint i) {{ x[i] = 0; }})";
        auto glsl = "#version 430\\nlayout(local_size_x = 8) in; void main() {{ float kernel[3]; }}";
        auto help = "Write a kernel void f(...) {{ }} first";
        auto message = "__kernel void f(int) was expected";
        // auto old = "{kernel}";
        /* auto older = "{kernel}"; */
        #if 0
        auto oldest = "{kernel}";
        #endif
        auto inner = "// {kernel}";
        """,
    )
    clport.write("documented.py", f'def f():\n    """\n    {kernel}\n    """\n# s = "{kernel}"\n')
    clport.write("nested.rs", f'/* /* */ let s = "{kernel}"; */\n')
    clport.write("Makefile.OpenCL", "all:\n\t$(CC) main.c\n")
    outcome = clport("lint", ".")
    assert (outcome.status, outcome.checks(), outcome.results["kernels"]) == (77, [], [])
    assert "no string in this file defines an OpenCL kernel" in clport("lint", "documented.py").err


def test_joins_are_followed_and_a_message_is_no_join(clport):
    clport.write("real.cl", "typedef float real;\n")
    clport.write(
        "host.py",
        """
        COMMON = "float twice(float v) { return v + v; }\\n"
        FIRST = COMMON + "kernel void first(global float* x) { x[0] = twice(x[1]); }"
        SECOND = "kernel void second(global real* x) { x[0] = twice(x[1]); }"
        cl.Program(context, open("real.cl").read() + COMMON + SECOND)
        print("cannot build: " + FIRST)
        """,
    )
    outcome = clport("lint", ".", "--fail-on-skip")
    assert outcome.status == 0
    assert {check["group"] for check in outcome.checks()} == {"host.py#FIRST", "host.py#second"}


def test_a_slip_in_a_whole_string_is_an_error(clport):
    clport.write("host.c", 'const char* s = "kernel void k(global int* x) { int index = 0; x[indx] = 1; }";\n')
    assert clport("lint").places("undeclared-name") == [place_of(clport, "host.c", "indx")]


def test_suppressions_baselines_and_sarif(clport):
    text = f"""
        const char* source = "{BODY}\\n"
            "x[1] *= 0.25; // clport: ignore double-literal\\n"
            "// clport: ignore\\n"
            "x[2] *= 0.75;\\n"
            "x[3] *= 0.125;\\n" // clport: ignore double-literal
            "{FAULT} }}";
        """
    clport.write("host.c", text)
    outcome = clport("lint", "--write-baseline", "known.json", "--sarif", "out.sarif")
    assert outcome.places("double-literal") == [place_of(clport, "host.c")]
    (result,) = json.loads((clport.folder / "out.sarif").read_text())["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert (region["startLine"], region["startColumn"]) == place_of(clport, "host.c")[1:]
    clport.write("host.c", "\n        int moved;" + text)
    assert clport("lint", "--baseline", "known.json").status == 0


def test_a_generated_copy_is_reported_once_at_its_original(clport):
    clport.write("scale.cl", f"// Scales.\n{BODY}\n    {FAULT}\n}}\n")
    clport.write("whole.h", f'const char* scale_cl =\n"{BODY}\\n"\n"{FAULT}\\n"\n"}}\\n";\n')
    clport.write("more.py", f'SOURCE = """\n{BODY} {FAULT} }}\nkernel void other(global int* x) {{ x[0] = 1; }}"""\n')
    outcome = clport("lint", ".")
    assert outcome.places("double-literal") == [place_of(clport, "scale.cl")]
    notes = {(note["file"], note["line"], note["column"]) for f in outcome.findings() for note in f["notes"]}
    assert notes == {place_of(clport, "whole.h"), place_of(clport, "more.py")}
    assert [kernel["stages"] for kernel in outcome.results["kernels"]] == [["lint"]] * 4


TWO = '''
    ADD = """kernel void add(global int* x) { x[get_global_id(0)] += STEP; }"""
    CLEAR = """kernel void clear(global int* x) { x[0] = 0; }"""
    cl.Program(context, ADD).build("-DSTEP=2")
    '''
CASE = 'kernel = "add"\nglobal = 2\n[args]\nx = { values = [1, 2] }\n[expect]\nx = { values = [3, 4] }\n'


def test_a_case_names_a_string_by_its_kernel(clport, pocl):
    clport.write("host.py", TWO)
    clport.write("add.case.toml", 'source = "host.py"\n' + CASE)
    outcome = clport("check", "--device", pocl, "--fail-on-skip")
    assert outcome.status == 0
    assert {"lint", "build", "run"} <= set(outcome.results["kernels"][0]["stages"])


def test_strings_are_simulated_with_a_case_or_without(clport):
    clport.write(
        "host.py",
        """
        PAST = "kernel void past(global int* x) { x[get_global_id(0) + 1] = 1; }"
        RACE = "kernel void race(global int* x) { x[0] += get_global_id(0); }"
        """,
    )
    clport.write("p.case.toml", 'source = "host.py"\nkernel = "past"\nglobal = 4\nargs.x.count = 4\nonly_runs = true\n')
    outcome = clport("simulate", ".", "--target", "cl1.2-min")
    found = {c["group"]: {(f["rule"], f["file"], f["line"]) for f in c["findings"]} for c in outcome.checks()}
    assert found == {"p.case.toml": {("out-of-bounds", "host.py", 1)}, "host.py#RACE": {("data-race", "host.py", 2)}}


@pytest.mark.parametrize(("member", "status"), [("cl_float at[3]", 0), ("cl_float3 at", 1)])
def test_a_struct_in_a_string_is_compared_with_that_of_its_host(clport, member, status):
    clport.write(
        "host.cpp",
        f"""
        #include <CL/cl_platform.h>
        struct Body {{ cl_char tag; {member}; }};
        const char* source = R"(
            typedef struct {{ char tag; float at[3]; /* in the kernel */ }} Body;
            kernel void move(global Body* b) {{ b->at[0] = 1; }})";
        """,
    )
    outcome = clport("layout", "host.cpp", "--host", "host.cpp", "--no-devices", "--target", "cl1.2-min")
    assert (outcome.status, outcome.places("struct-layout")) == (status, [("host.cpp", 4, 38)] * status)


def test_valid_kernel_files_that_resemble_templates_or_wrappers_are_plain(clport):
    kernel = "kernel void k(global int* x, int size) { x[0] = (int)size; }\n"
    files = {
        "literal.cl": "typedef struct { int v[2]; } S;\nkernel void k(global S* x, int a) { *x = (S){{a}}; }\n",
        "initialiser.cl": "#define ONES {{1, 1}, {1, 1}}\n#define PAIR(a) {{a, a}}\n#define NONE {{0}}\n" + kernel,
        "prose.cl": "#if 0\ncosts $5, or (%d) in $HOME\n#endif\n" + kernel,
        "assembly.cl": "#define ADD asm(TEXT(add.u32 %r1, %r2;))\n" + kernel,
        "arguments.cl": "EACH(twice, { y[0] *= 2; })\n",
        "statement.cl": "ONLY(y[0] = 2;)\n",
    }
    for name, text in files.items():
        clport.write(name, text)
    clport.write("p.h", "#define EACH(f, body) kernel void f(global int* y) body\n#define ONLY(s) EACH(only, { s })\n")
    assert clport("lint", *files, "--prelude", "p.h", "--target", "cl1.2-min", "--fail-on-skip").status == 0


@pytest.mark.parametrize("field", ["%d", "%(n)d", "{{ n }}", "${n}", "@N@"])
def test_a_kernel_file_may_be_a_template(clport, field):
    clport.write("k.cl", f"#define max_error {field}\n{BODY} x[1] = max_error;\n{FAULT} }}\n")
    assert clport("lint", "k.cl").rules() == {"needs-configuration"}
    assert clport("lint", ".").places("double-literal") == [place_of(clport, "k.cl")]


def test_a_project_file_lists_strings_and_the_rest_is_only_named(clport, pocl):
    clport.write("host.py", TWO)
    clport.write("faulty.c", HOSTS["adjacent.c"])
    clport.write("clport.toml", '[[program]]\nname = "adder"\neach = "host.py#ADD"\noptions = "-DSTEP=2"\n')
    clport.write("add.case.toml", 'program = "adder"\n' + CASE)
    outcome = clport("check", "--device", pocl)
    assert (outcome.status, outcome.check(stage="run")["status"]) == (0, "pass")
    unchecked = {k["name"]: k["remedy"] for k in outcome.results["kernels"] if not k["stages"]}
    assert unchecked == {"scale": '[[program]] each = "faulty.c#source"', "clear": '[[program]] each = "host.py#CLEAR"'}

    clport.write("clport.toml", '[[program]]\neach = "host.py#ADDD"\n')
    assert "clport.toml:2:8: error: unknown string 'ADDD'; did you mean 'ADD'?" in clport("lint").err


def test_what_only_a_run_can_produce_is_named_with_the_command(clport):
    clport.write("make.py", 'def head(name):\n    return "__kernel void " + name + "("\n')
    (kernel,) = clport("lint", ".").results["kernels"]
    assert (kernel["line"], kernel["stages"], kernel["remedy"]) == (2, [], "clport record -- python3 make.py")


def test_a_brace_after_an_octal_escape_stays_in_the_kernel(clport):
    clport.write("octal.c", f'const char* s = "{BODY[:-1]}\\1{{ {FAULT} }}";\n')
    assert clport("lint", ".").places("double-literal") == [place_of(clport, "octal.c")]


def test_a_named_cpp_file_that_defines_a_kernel_is_a_kernel_file(clport):
    clport.write("common.cc", "KERNEL void half_of(global float *x) { x[0] *= 0.5; }\n")
    assert clport("lint", "common.cc", "-DKERNEL=kernel").rules() == {"double-literal"}


def test_a_kernel_with_no_break_spaces_is_found(clport):
    head = BODY[2:].replace(" ", "\xa0")
    clport.write("pasted.py", f's = "{head} {FAULT} }}"')
    assert clport("lint", ".").places("double-literal") == [place_of(clport, "pasted.py")]


KERNEL = f'"{BODY} {FAULT} }}"'
UNREADABLE = {
    "large.c": (f"const char* s = {KERNEL};".encode() + b"\n" * (8 << 20), "larger than 8 MiB"),
    "wide.cpp": (f"const char* s = {KERNEL};".encode("utf-16"), "is UTF-16; save it as UTF-8"),
    "deep.c": (f"int x = {'f(' * 600}{KERNEL}{')' * 600};".encode(), "nest more than 256 deep"),
    "many.py": (f"f({KERNEL})\n".encode() * 2001, "more than 2000 of the file's strings"),
    "doubled.py": (
        f"s0 = {KERNEL}\n".encode() + "".join(f"s{n + 1} = f'{{s{n}}}{{s{n}}}'\n" for n in range(60)).encode(),
        "joins its strings to more than 32 MiB",
    ),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_source_that_cannot_be_read_is_never_passed_over(clport, name):
    content, cause = UNREADABLE[name]
    clport.write(name, content)
    clport.write("good.cl", "kernel void k() {}")
    outcome = clport("lint", ".")
    assert outcome.status == 2 and f"{name}: error: " in outcome.err and cause in outcome.err
    if name == "wide.cpp":
        clport.write("clport.toml", '[[program]]\neach = "good.cl"\n')
        outcome = clport("lint")
        assert (outcome.status, [k["file"] for k in outcome.results["kernels"] if not k["stages"]]) == (0, [name])


def test_sources_within_the_limits_or_without_kernels_are_not_refused(clport):
    clport.write("table.c", b'const char* s = "-DN=1";' + b"\n" * (8 << 20))
    clport.write("wide.cpp", "int main() {}".encode("utf-16"))
    clport.write("lines.py", "s = 'kernel void k() {}'\n" + "s += '/* line */'\n" * 20_000)
    clport.write("deep.c", f"int x = {'f(' * 120}{KERNEL}{')' * 120};")
    assert clport("lint", ".").places("double-literal") == [place_of(clport, "deep.c")]
