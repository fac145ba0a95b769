"""Kernels with no case: what made-up launches find, what they must not report, and what a hint adds."""

import pytest

ONE_TARGET = ("--target", "cl1.2-max")

BLUR = """
kernel void blur(global const float* in, global float* out, int width, int radius, local float* tile) {
    int x = get_global_id(0), l = get_local_id(0), span = get_local_size(0) + 2 * radius;
    for (int i = l; i < span; i += get_local_size(0))
        tile[i] = in[clamp(x - l + i - radius, 0, width - 1)];
    BARRIER
    if (x >= width)
        return;
    float sum = 0;
    for (int i = 0; i <= 2 * radius; ++i)
        sum += tile[l + i];
    out[x] = sum;
}
"""
FENCE = "barrier(CLK_LOCAL_MEM_FENCE);"
RACY_BLUR = BLUR.replace("BARRIER", "")


def simulate(clport, source, hint="", *flags):
    clport.write("k.cl", source)
    if hint:
        clport.write("clport.toml", "[[launch]]\n" + hint)
    return clport("simulate", *ONE_TARGET, *flags)


def kernel(parameters, body):
    return f"kernel void k({parameters}) {{\nint g = get_global_id(0), l = get_local_id(0);\n{body}\n}}"


FAULTS = {
    "a tile that is read as it is filled": ("data-race", RACY_BLUR),
    "between the steps of a reduction": (
        "data-race",
        kernel(
            "global float* x, local float* s",
            f"s[l] = x[g]; {FENCE} for (int n = get_local_size(0) / 2; n > 0; n /= 2) if (l < n) s[l] += s[l + n];"
            "if (l == 0) x[g] = s[0];",
        ),
    ),
    "through a table of taps, which lint cannot follow": (
        "data-race",
        kernel(
            "global float* x, global const int* taps, int n, local float* s",
            "s[l] = x[g]; for (int i = 0; i < n; ++i) x[g] += s[(l + taps[i]) % get_local_size(0)];",
        ),
    ),
    "between two rounds of a long step": (
        "data-race",
        kernel(
            "global float* x, int n, local float* s",
            f"int at = 0; do {{ s[l] = x[g] + at; {FENCE} x[g] += s[l ^ 1]; at += 48; }} while (at < n);",
        ),
    ),
    "in one mode": (
        "data-race",
        kernel(
            "global float* x, local float* s, int mode",
            f"s[l] = x[g]; if (mode == 37) x[g] = s[l ^ 1]; {FENCE} x[g] += s[0];",
        ),
    ),
    "in one mode of a struct": (
        "data-race",
        "typedef struct { float gain; int mode; } P;\n"
        + kernel("global float* x, local float* s, P p", "s[l] = x[g]; if (p.mode == 9) x[g] = p.gain * s[l ^ 1];"),
    ),
    "neighbours in place": ("data-race", kernel("global float* x", "x[g] = x[g + 1] * 0.5f;")),
    "a barrier for half of a group": (
        "divergent-barrier",
        kernel("global float* x", f"if (l % 2 == 0) {FENCE} x[g] = 1;"),
    ),
    "a float as an index": (
        "out-of-bounds",
        kernel(
            "global float* x, int bins",
            "float h[16] = {0}; h[(int)(x[g] * (bins - 1))] += 1; x[g] = h[0] + h[1];",
        ),
    ),
    "a sort that looks one further": (
        "out-of-bounds",
        kernel(
            "global const float* x, global float* y",
            "float v[3]; int n = 0; for (int i = g - 1; i <= g + 1; ++i) if (i >= 0) v[n++] = x[i];"
            "for (int j = 0; j < n; ++j) v[j] = min(v[j], v[j + 1]); y[g] = v[0];",
        ),
    ),
    "a lane that is never set": (
        "uninitialised",
        "float2 pair(float x) { float2 p; p.x = x; return p; }\n" + kernel("global float2* x", "x[g] = pair(x[g].y);"),
    ),
}

# Each has a fault under some launch that its application never makes.
SOUND = {
    "a tile behind its barrier": BLUR.replace("BARRIER", FENCE),
    "a fixed array for a group of 12": kernel(
        "global float* x", f"local float s[12]; s[l] = x[g]; {FENCE} x[g] = s[(l + 1) % get_local_size(0)];"
    ),
    "a guard before a barrier": kernel(
        "global float* x, int n, local float* s", f"if (g >= n) return; s[l] = x[g]; {FENCE} x[g] = s[0];"
    ),
    "a scatter by a table": kernel("global const int* to, global float* x", "x[to[g]] = g;"),
    "a gather within one buffer": kernel("global const int* from, global float* x", "x[g] = x[from[g]];"),
    "one winner": kernel("global const int* key, int wanted, global int* at", "if (key[g] == wanted) *at = g;"),
    "rows of a stride": kernel(
        "global float* x, int stride, int n", "for (int i = 0; i < n; ++i) x[g * stride + i] = g;"
    ),
    "slices of local memory": kernel(
        "global float* x, local float* s, int n, int pitch",
        "for (int i = 0; i < n; ++i) s[l * pitch + i] = x[g] + i;for (int i = 0; i < n; ++i) x[g] += s[l * pitch + i];",
    ),
    "a count that fits its array": kernel(
        "global float* x, int n", "float v[3]; for (int i = 0; i < n; ++i) v[i] = x[g] + i; x[g] = v[0];"
    ),
    "an integer from a buffer as an index": kernel("global int* x", "const int names[2] = {5, 6}; x[g] = names[x[g]];"),
    "a mode with no default": kernel(
        "global float* x, int mode", "float v; if (mode == 0) v = 1; else if (mode == 1) v = 2; x[g] = v;"
    ),
    "a length from a buffer": kernel(
        "global int* x",
        "if (x[g] < 12) return; int v[16]; for (int i = 0; i < x[g]; ++i) v[i] = i; x[g] = v[0];",
    ),
    "each type of an image's channels": "kernel void k(read_only image2d_t in, global float* x) {\n"
    "int2 at = get_global_id(0); int type = get_image_channel_data_type(in);\nif (type == CLK_FLOAT)\n"
    "x[at.x] = read_imagef(in, at).x;\nelse if (type == CLK_SIGNED_INT8)\nx[at.x] = read_imagei(in, at).x;\n}",
    "one group": kernel("global float* x, local float* s", f"s[l] = x[l]; {FENCE} if (l == 0) x[0] = s[1];"),
    "an image of one channel": "kernel void k(write_only image2d_t out) {\nfloat4 p; p.x = 1;\n"
    "write_imagef(out, (int2)(get_global_id(0), get_global_id(1)), p);\n}",
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_a_warning_that_names_its_launch_and_whose_case_repeats_it(clport, name):
    rule, source = FAULTS[name]
    outcome = simulate(clport, source, "", "--write-cases", "cases")
    (finding,) = (f for f in outcome.findings() if f["rule"] == rule)
    assert (outcome.status, finding["severity"]) == (0, "warning")
    assert "work-items in groups of" in finding["notes"][-1]["message"]
    case = finding["notes"][-1]["message"].rpartition("the case is ")[2]
    again = clport("simulate", case, *ONE_TARGET)
    assert (again.status, again.rules() >= {rule}) == (1, True)


@pytest.mark.parametrize("name", SOUND)
def test_what_comes_from_the_guess_is_not_reported(clport, name):
    outcome = simulate(clport, SOUND[name])
    assert (outcome.findings(), outcome.check()["status"], outcome.check().get("gaps", [])) == ([], "pass", [])
    assert outcome.results["kernels"][0]["made_up"]["unrun"] == {}


def test_a_group_that_is_one_wide_sub_group_refutes(clport):
    body = "local float s[32]; int lane = get_sub_group_local_id(); if (lane < 32) s[lane] = x[g];"
    body += FENCE + "x[g] = s[31 - lane % 8];"
    clport.write("k.cl", kernel("global float* x", body))
    assert clport("simulate", "--target", "intel-xe").check()["findings"] == []


def test_a_finding_fails_the_run_only_as_a_warning_does(clport):
    assert simulate(clport, RACY_BLUR, "", "--fail-on", "warning").status == 1
    assert clport("simulate", *ONE_TARGET, "--fail-on", "warning", "--advisory").status == 0


def test_a_written_case_takes_the_place_of_made_up_launches_and_is_never_replaced(clport):
    simulate(clport, RACY_BLUR, "", "--write-cases", "my cases")
    case = clport.folder / "my cases/blur.case.toml"
    edited = case.read_text() + "# mine\n"
    case.write_text(edited)
    clport("simulate", "k.cl", *ONE_TARGET, "--write-cases", "my cases")
    assert (case.read_text(), (case.parent / "blur-2.case.toml").exists()) == (edited, True)
    assert "made_up" not in clport("simulate", *ONE_TARGET).results["kernels"][0]


def test_a_written_case_keeps_the_options_and_runs_on_a_device(clport, pocl):
    source = "typedef struct { char on; int2 size; } P;\n" + kernel(
        "global const void* x, global T* y, read_only image2d_t image, sampler_t at, P p, float2 gain, local T* s",
        "s[l] = ((global const float*)x)[g] * gain.y + read_imagef(image, at, (int2)(g, 0)).x;"
        "if (p.size.y == 7) y[g] = s[l ^ 1];",
    )
    assert simulate(clport, source, "", "-DT=float", "--write-cases", "cases").rules() == {"data-race"}
    assert clport("run", "cases", "--device", pocl).check()["status"] == "pass"
    assert clport("simulate", "cases", *ONE_TARGET).rules() == {"data-race"}


def test_a_case_is_written_for_a_string_of_the_host(clport):
    body = "s[l] = x[g]; x[g] = s[(l + t[0] + t[l]) % get_local_size(0)];"
    source = kernel("global float* x, global const int* t, local float* s", body)
    clport.write("my app.py", f'SOURCE = """\n{source}\n"""\n')
    assert clport("simulate", *ONE_TARGET, "--write-cases", "cases").rules() == {"data-race"}
    again = clport("simulate", *ONE_TARGET)
    assert (again.status, again.check()["subject"], again.rules()) == (1, "cases/k.case.toml", {"data-race"})


def test_a_guessed_program_says_how_to_confirm_the_guess(clport):
    outcome = simulate(clport, kernel("global float* x", "float v[SIZE]; v[9] = x[g]; x[g] = v[9];"))
    assert (outcome.check()["status"], "clport init" in outcome.check()["reason"]) == ("skip", True)


def test_steering_takes_each_mode_and_names_the_lines_that_none_ran(clport):
    modes = "".join(f"case {100 * mode}:\nx[g] = {mode};\nbreak;\n" for mode in range(20))
    body = f"switch (mode) {{\n{modes}}}\nif (flags[g] == 77)\nx[g] = 2;\nif (x[g] * x[g] < -1)\nx[g] = 3;"
    outcome = simulate(clport, kernel("global float* x, global const int* flags, int mode", body))
    assert outcome.results["kernels"][0]["made_up"]["unrun"] == {"k.cl": [68]}
    assert "0 simulated with a case, 1 with made-up launches (9" in outcome.out


def test_a_kernel_that_no_launch_enters_is_named_with_the_hint_that_lets_it_in(clport):
    source = kernel("global float* x, uint key", "if (key * 2654435761u != 1401181143u) return;\nx[g] = 1;")
    outcome = simulate(clport, source)
    assert (outcome.check()["status"], outcome.results["kernels"][0]["stages"]) == ("skip", [])
    assert '[[launch]] with kernel = "k", args.key = ...' in outcome.out
    assert simulate(clport, source, 'kernel = "k"\nargs.key = 7').results["kernels"][0]["stages"] == ["simulate"]


HINTED = {
    "a group's size": ("out-of-bounds", "local = [16]", SOUND["a fixed array for a group of 12"]),
    "a range": ("out-of-bounds", "args.n = { between = [1, 4] }", SOUND["a count that fits its array"]),
    "a list": ("uninitialised", "args.mode = { one_of = [0, 1, 2] }", SOUND["a mode with no default"]),
    "a buffer's range": (
        "out-of-bounds",
        "args.x = { between = [0, 2] }",
        SOUND["an integer from a buffer as an index"],
    ),
    "a length's range": ("out-of-bounds", "args.x = { between = [1, 32] }", SOUND["a length from a buffer"]),
    "a buffer's size": (
        "out-of-bounds",
        'args.x = { count = "n" }',
        kernel("global int* x, int n", "if (g <= n) x[g] = 1;"),
    ),
    "a size that is rounded up": (
        "out-of-bounds",
        'global = ["round_up(n, 64)"]\nargs.n = { between = [1, 100] }\nargs.x = { count = "n" }',
        kernel("global int* x, int n", "x[g] = n;"),
    ),
    "two modes that together skip a barrier": (
        "data-race",
        "args.a = { one_of = [1, 37] }\nargs.b = { one_of = [1, 91] }",
        kernel(
            "global float* x, local float* s, int a, int b",
            f"s[l] = x[g]; if (a != 37) {FENCE} if (b == 91) x[g] = s[l ^ 1];",
        ),
    ),
    "two buffers that are one": (
        "data-race",
        'args.y = "x"',
        kernel("global const float* x, global float* y", "y[g] = x[g] + x[g + 1];"),
    ),
}


@pytest.mark.parametrize("name", HINTED)
def test_a_hint_turns_a_guess_into_a_fact(clport, name):
    rule, hint, source = HINTED[name]
    assert simulate(clport, source).rules() == set()
    assert simulate(clport, source, hint).rules() == {rule}


def test_a_hinted_length_that_fits_its_array_is_no_overrun(clport):
    assert simulate(clport, SOUND["a length from a buffer"], "args.x = { between = [1, 16] }").rules() == set()


def test_a_guarded_buffer_of_a_hinted_size_is_not_overrun(clport):
    source = kernel("global int* x, int n", "if (g < n) x[g] = 1;")
    assert simulate(clport, source, HINTED["a size that is rounded up"][1]).rules() == set()


@pytest.mark.parametrize(
    ("hint", "words"),
    [
        (
            "args.widht = 3",
            "clport.toml:3:14: error: in the kernel 'blur': unknown argument 'widht'; did you mean 'width'?",
        ),
        ('args.in = { count = "widht" }', "unknown name 'widht'"),
        ("args.width = { count = 3 }", "is no buffer"),
        ("args.in = 3", "is a buffer"),
        ('args.width = "width + 1"', "is defined by itself"),
        ("args.width = { between = [3, 1] }", "greater number first"),
        ("args.width = [1, 2]", "one_of"),
        ("local = [0]", "from 1 to"),
    ],
)
def test_a_slip_in_a_hint_is_named(clport, hint, words):
    outcome = simulate(clport, RACY_BLUR, 'kernel = "blur"\n' + hint)
    assert (outcome.status, words in outcome.err) == (2, True)


def test_a_hint_for_no_kernel_is_named(clport):
    assert "did you mean 'blur'?" in simulate(clport, RACY_BLUR, 'kernel = "blurr"\nlocal = [8]').out


def test_a_kernel_that_has_only_moved_comes_from_the_cache_at_its_new_lines(clport):
    def entries():
        return len(list((clport.folder.parent / "cache").iterdir()))

    (before,) = simulate(clport, RACY_BLUR).places("data-race")
    known = entries()
    (after,) = simulate(clport, "// a\n// b" + RACY_BLUR).places("data-race")
    assert (after[1], after[2]) == (before[1] + 2, before[2])
    moved = entries() - known
    known = entries()
    simulate(clport, RACY_BLUR.replace("sum = 0", "sum = 1"))
    assert entries() - known == moved + 1


def test_a_kernel_that_never_ends_is_left_out_with_its_line(clport):
    outcome = simulate(clport, kernel("volatile global int* x", "while (x[g] != x[g] + 1) {}\nx[g] = 0;"))
    assert (outcome.check()["status"], "line 3" in outcome.check()["reason"]) == ("skip", True)
