"""`clport lsp`, as an editor sees it."""

import json
import os
import re
import signal
from pathlib import Path
from urllib.parse import unquote

import pytest
from cmake_project import BAD, GOOD, run, tool
from editor import Editor, codes, framed, marked_text
from processes import eventually, marked

from harness import PROGRAM, ROOT

LITERAL = ["double-literal"]
SCALED = GOOD.replace("2.0f", "FACTOR")
PROJECT = '[[program]]\nsources = ["k.cl"]\n'
NO_WORD_ON_MARKS = '[[suppress]]\nrules = ["byte-order-mark"]\n'
# Only a run shows that the last work-item writes past the end.
OVERRUN = "kernel void spread(global int* x, global const int* to) { x[to[get_global_id(0)]] = 1; }\n"
OVERRUN_CASE = """
    source = "k.cl"
    kernel = "spread"
    global = [2]
    only_runs = true
    args.x = { count = 2, fill = 0 }
    args.to.values = [0, 2]
    """


@pytest.fixture
def launch(clport):
    editors = []
    yield lambda *arguments: editors.append(Editor(clport, *arguments)) or editors[-1]
    for editor in editors:
        editor.process.kill()
        editor.process.wait()


@pytest.fixture
def editor(launch):
    started = launch().start()
    yield started
    assert started.leave() == 0
    assert eventually(lambda: not marked(started.mark))


def having(wanted):
    return lambda diagnostics: codes(diagnostics) == wanted


def test_one_diagnostic_for_a_fault_in_the_unsaved_text(clport, editor):
    clport.write("k.cl", GOOD)
    editor.open("k.cl")
    assert editor.diagnostics("k.cl") == []
    editor.replace("k.cl", GOOD, "#define FACTOR 0.1\n" + SCALED)
    (fault,) = editor.diagnostics("k.cl")
    assert (fault["code"], fault["severity"], fault["source"]) == ("double-literal", 1, "clport")
    assert marked_text(editor.texts["k.cl"], fault["range"]) == "0.1" and "cl1.2-min and cl3.0-min" in fault["message"]
    (note,) = fault["relatedInformation"]
    assert marked_text(editor.texts["k.cl"], note["location"]["range"]) == "FACTOR"
    page = Path(unquote(fault["codeDescription"]["href"].removeprefix("file://")))
    assert page.read_text() == (ROOT / "docs/rules/double-literal.md").read_text()
    editor.close("k.cl")
    assert editor.diagnostics("k.cl") == []


@pytest.mark.parametrize("has_root", [True, False])
def test_a_file_that_was_never_saved_is_guessed_for(clport, launch, has_root):
    clport.write("host.c", 'const char* options = "-DFACTOR=2.0f";\nconst char* file = "k.cl";\n')
    editor = launch().start(has_root)
    editor.open("k.cl", SCALED + BAD.replace("scale", "other"))
    assert codes(editor.diagnostics("k.cl")) == LITERAL


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("k.cl", "/* 😀 é 漢 */ " + BAD),
        ("k.cl", "\ufeff" + BAD),
        ("k.cl", "// one\r\n// two\r\n" + BAD.replace("\n", "\r\n")),
        ("k.cl", "// one\r" + BAD.replace("\n", "\r")),
        ("k.cl", "\t" + BAD.replace(" ", "\t")),
        ("my kernels/ké 100%.cl", BAD),
        ("gpu.py", f'NAME = "😀"; SOURCE = """{BAD}"""\n'),
        ("gpu.py", '\ufeffSOURCE = """\r\n\t/* é */ ' + BAD.replace("\n", '\r\n"""\r\n')),
        ("gpu.cpp", f'const char* source = /* 😀 */ "\\n{BAD.strip()}\\n";\n'),
        ("gpu.cpp", f'const char* source = R"(\n{BAD})";\n'),
    ],
    ids=range(10),
)
def test_fixes_and_suppressions_land_on_the_right_columns(clport, editor, name, text):
    clport.write(name, text.encode())
    clport.write("clport.toml", NO_WORD_ON_MARKS)
    for title in ("write 0.1f", "ignore double-literal here"):
        editor.open(name)
        (fault,) = editor.diagnostics(name)
        assert marked_text(text, fault["range"]) == "0.1"
        editor.apply(name, {action["title"]: action for action in editor.actions(name, "0.1")}[title])
        assert editor.diagnostics(name) == []
        without_comment = re.sub(r" ?(/\* clport.*?\*/ ?|// clport[^\r\n]*)", "", editor.texts[name])
        wanted = text.replace("0.1", "0.1f") if title.startswith("write") else text
        assert without_comment.replace(" ", "") == wanted.replace(" ", "")
        editor.close(name)


def test_a_syntax_error_cannot_be_ignored(editor):
    editor.open("k.cl", GOOD.replace(";", ""))
    assert codes(editor.diagnostics("k.cl")) == ["syntax-error"] and editor.actions("k.cl", "2.0f") == []


def test_a_second_suppression_joins_the_first(editor):
    editor.open("k.cl", BAD.replace("\n", " // clport: ignore uninitialised\n"))
    editor.apply("k.cl", editor.actions("k.cl", "0.1")[-1])
    assert editor.diagnostics("k.cl") == [] and "ignore double-literal, uninitialised" in editor.texts["k.cl"]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig"])
def test_a_fault_in_a_header_that_is_not_open(clport, editor, encoding):
    header = "/* ±2 °C, größer */ #define FACTOR 0.1\r\n"
    clport.write("clport.toml", NO_WORD_ON_MARKS)
    clport.write("my h.h", header.encode(encoding))
    editor.open("k.cl", '#include "my h.h"\n' + SCALED)
    (fault,) = editor.diagnostics("my h.h")
    assert marked_text(header, fault["range"]) == "0.1"
    editor.close("k.cl")
    editor.diagnostics("my h.h", having([]))


def test_editing_a_header_updates_its_users(clport, editor):
    clport.write("inc/real.h", "typedef float real;\n")
    clport.write("k.cl", '#include "real.h"\n' + GOOD.replace("float", "real"))
    clport.write("clport.toml", PROJECT + 'include = ["inc"]\n')
    editor.open("inc/real.h")
    assert editor.diagnostics("inc/real.h") == []
    editor.replace("inc/real.h", "real", "number")
    editor.diagnostics("k.cl", bool)
    editor.close("inc/real.h")
    editor.diagnostics("k.cl", having([]))


def test_a_header_reaches_all_its_users_with_no_project_file(clport, editor):
    clport.write("h.h", "#define FACTOR 2.0f\n")
    names = [f"k{number}.cl" for number in range(6)]
    for name in names:
        clport.write(name, '#include "h.h"\n' + BAD)
    editor.open("h.h")
    for name in names:
        editor.diagnostics(name, having(LITERAL))


def test_a_header_that_another_program_writes(clport, launch):
    editor = launch().start(capabilities={"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
    assert editor.answer_to("watch")["method"] == "client/registerCapability"
    clport.write("h.h", "#define FACTOR 2.0f\n")
    editor.open("k.cl", '#include "h.h"\n' + SCALED)
    editor.diagnostics("k.cl")
    clport.write("h.h", "#define FACTOR 0.1\n")
    editor.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": editor.uri("h.h"), "type": 2}]})
    editor.diagnostics("h.h", having(LITERAL))


def test_editing_and_breaking_the_project_file(clport, editor):
    clport.write("k.cl", BAD)
    clport.write("clport.toml", 'targets = ["cl1.2-max"]\n' + PROJECT)
    editor.open("k.cl")
    editor.open("clport.toml")
    assert editor.diagnostics("k.cl") == []
    editor.replace("clport.toml", "max", "min")
    editor.diagnostics("k.cl", having(LITERAL))
    editor.replace("clport.toml", "sources", "sauces")
    (mistake,) = editor.diagnostics("clport.toml", bool)
    assert marked_text(editor.texts["clport.toml"], mistake["range"]) == "sauces"
    editor.replace("k.cl", "0.1", "0.1f")
    assert editor.diagnostics("k.cl") == []
    editor.replace("clport.toml", "sauces", "sources")
    editor.diagnostics("clport.toml", having([]))


def test_a_file_does_not_look_clean_when_it_was_not_checked(clport, editor):
    clport.write("broken/clport.toml", "[[program")
    editor.open("broken/k.cl", GOOD)
    clport.write("k.cl", GOOD)
    clport.write("clport.toml", 'targets = ["cl1.2-min"]\n' + PROJECT + 'requires = ["cl_khr_fp64"]\n')
    editor.open("k.cl")
    clport.write("stopped/h.h", '#include "absent.h"\n')
    editor.open("stopped/k.cl", '#include "h.h"\n' + GOOD)
    for name, cause in (("broken/k.cl", "clport.toml:1"), ("k.cl", "cl_khr_fp64"), ("stopped/k.cl", "h.h")):
        (remark,) = editor.diagnostics(name, bool)
        assert re.match("not (fully )?checked", remark["message"]) and cause in remark["message"]


def test_nor_when_the_baseline_is_missing(launch):
    editor = launch("--baseline", "gone.json").start()
    editor.open("k.cl", BAD)
    (remark,) = editor.diagnostics("k.cl")
    assert "not fully checked" in remark["message"] and "gone.json" in remark["message"]


def test_a_server_that_cannot_go_on_says_so_and_leaves_no_request_waiting(clport, editor):
    clport.folder.rmdir()
    editor.open("k.cl", BAD)
    params = {"textDocument": {"uri": editor.uri("k.cl")}, "position": {"line": 0, "character": 0}}
    assert editor.ask("textDocument/hover", params)["error"]["code"] == -32603
    assert any(message.get("method") == "window/showMessage" for message in editor.received)


def test_parts_and_excluded_files_are_no_programs(clport, editor):
    clport.write("common.cl", "real twice(real x) { return x + x; }\n")
    clport.write("part.cl", "real half_of(real x) { return x / 2; }\n")
    clport.write("old.cl", "!")
    clport.write("k.cl", '#include "part.cl"\n' + GOOD)
    entry = 'each = ["k.cl", "old.cl"]\nexclude = ["old.cl"]\nprelude = ["common.cl"]\noptions = "-Dreal=float"\n'
    clport.write("clport.toml", "[[program]]\n" + entry)
    for name in ("common.cl", "part.cl", "old.cl"):
        editor.open(name)
        assert editor.diagnostics(name) == []
    editor.replace("part.cl", "/ 2", "* 0.1")
    assert codes(editor.diagnostics("part.cl")) == LITERAL


def test_a_kernel_that_is_typed_into_a_host_file(clport, editor):
    clport.write("gpu.py", 'SOURCE = """\n"""\n')
    editor.open("gpu.py")
    assert editor.diagnostics("gpu.py") == []
    editor.replace("gpu.py", "\n", "\n" + BAD)
    assert codes(editor.diagnostics("gpu.py")) == LITERAL


def test_hover_shows_each_side_of_a_struct(clport, editor):
    clport.write("k.cl", (ROOT / "kernels/pitfalls/float3_member.cl").read_text())
    clport.write("host.h", (ROOT / "kernels/pitfalls/float3_member.h").read_text())
    clport.write("clport.toml", PROJECT + 'host = ["host.h"]\n')
    for name in ("k.cl", "host.h"):
        editor.open(name)
        device, host = editor.hover(name, "Sphere;")["contents"]["value"].split("\n\n")
        assert "32 bytes" in device and re.search(r"16 +4 +radius", device)
        assert host.startswith("host") and "16 bytes" in host and re.search(r"12 +4 +radius", host)
    assert editor.hover("k.cl", "tops") is None


def test_a_large_program_is_checked_around_the_edit_first_and_then_whole(clport, editor):
    padding = "".join(f"int unused{n}(int x) {{\n    /* {'.' * 2000} */ return x + {n};\n}}\n" for n in range(10))
    clport.write("h.h", "#define TENTH 0.1\n" + padding)
    clport.write("clport.toml", "")
    helper = "typedef int number;\nfloat twice(float x) {\n    return x + x;\n}\n"
    caller = GOOD.replace("2.0f", "twice(1)").replace("scale", "caller")
    editor.open("k.cl", '#include "h.h"\n' + helper + caller + BAD + "void other(void) { number n = 1; n++; }\n")

    def marks(diagnostics):
        return sorted(marked_text(editor.texts["k.cl"], each["range"]) for each in diagnostics)

    assert marks(editor.diagnostics("k.cl")) == ["0.1"]
    for old, new, wanted in [
        ("x + x;", "x + x\n\n * 0.3;", ["0.1", "0.3"]),
        ("\n\n * 0.3", "", ["0.1"]),
        ("twice(float x)", "twice(float x, int y)", [")", "0.1"]),
        (", int y", "", ["0.1"]),
    ]:
        editor.replace("k.cl", old, new)
        assert marks(editor.diagnostics("k.cl")) == wanted
    editor.replace("k.cl", "x + x", "x * TENTH")
    editor.diagnostics("h.h", having(LITERAL))
    editor.replace("k.cl", "return", "\n\nreturn")
    editor.apply("k.cl", editor.actions("k.cl", "0.1")[0])
    assert "*= 0.1f;" in editor.texts["k.cl"]
    editor.replace("k.cl", "int number", "int count")
    editor.diagnostics("k.cl", lambda diagnostics: "number" in marks(diagnostics))


def test_a_struct_that_is_typed_is_laid_out_after_a_pause(editor):
    editor.open("k.cl", GOOD)
    editor.diagnostics("k.cl")
    editor.replace("k.cl", GOOD, "typedef struct { bool on; } Flag;\nkernel void k(global Flag* flag) {}\n")
    assert eventually(lambda: editor.hover("k.cl", "Flag"))


def test_the_simulator_follows_a_save(clport, editor):
    clport.write("k.cl", OVERRUN)
    clport.write("k.case.toml", OVERRUN_CASE)
    editor.open("k.cl")
    assert editor.diagnostics("k.cl") == []
    editor.save("k.cl")
    editor.diagnostics("k.cl", having(["out-of-bounds"]))
    editor.replace("k.cl", "kernel", "\nkernel")
    assert editor.diagnostics("k.cl") == []


def test_a_kernel_with_no_case_is_simulated_unless_the_project_says_no(clport, editor):
    racy = "kernel void count(global int* x) { x[get_global_id(0) / 2] += get_local_id(0) ^ x[0]; }\n"
    clport.write("off/clport.toml", "simulate = false\n")
    for name in ("off/k.cl", "k.cl"):
        editor.open(name, racy)
        editor.save(name)
    simulated = "simulator|made.up"
    editor.diagnostics("k.cl", lambda diagnostics: re.search(simulated, str(diagnostics)))
    assert not re.search(simulated, str(editor.diagnostics("off/k.cl")))


def test_an_edit_cancels_the_simulator(clport, launch):
    clport.write("k.cl", OVERRUN)
    clport.write("slow.py", "import time\ndef check(**_):\n    open(__file__ + '.ran', 'w')\n    time.sleep(600)\n")
    case = OVERRUN_CASE.replace("only_runs = true", 'check = "slow.py:check"').replace("0, 2", "0, 1")
    clport.write("k.case.toml", case)
    editor = launch("--timeout", "600").start()
    editor.open("k.cl")
    editor.save("k.cl")
    assert eventually((clport.folder / "slow.py.ran").exists)
    editor.replace("k.cl", "= 1", "= x[0] * 0.1")
    assert codes(editor.diagnostics("k.cl")) == LITERAL
    assert eventually(lambda: not any("python" in name for name in marked(editor.mark).values()))


def test_half_typed_files_and_killed_workers(editor):
    editor.open("k.cl", "")
    for letter in BAD:
        end = editor.span_of("k.cl", editor.texts["k.cl"])["end"]
        editor.edit("k.cl", {"start": end, "end": end}, letter)
        if letter in "({[":
            assert editor.diagnostics("k.cl")
    assert codes(editor.diagnostics("k.cl")) == LITERAL
    workers = [number for number, name in marked(editor.mark).items() if name == "clport-analyzer"]
    assert workers
    for number in workers:
        os.kill(number, signal.SIGKILL)
    editor.replace("k.cl", "0.1", "0.3")
    assert codes(editor.diagnostics("k.cl")) == LITERAL


def test_a_worker_that_always_crashes_is_a_diagnostic(editor):
    editor.open("k.cl", "int x = " + "-" * 2_000_000 + "1;\n" + GOOD)
    assert "the analyzer" in editor.diagnostics("k.cl")[0]["message"]
    editor.replace("k.cl", editor.texts["k.cl"], BAD)
    assert codes(editor.diagnostics("k.cl")) == LITERAL


def test_advice_is_off_unless_asked_for(launch):
    text = GOOD.replace("2.0f", "native_sin(2.0f)")
    found = []
    for editor in (launch().start(), launch("--advice", "--stdio", "--clientProcessId=1").start()):
        editor.open("k.cl", text)
        found.append({diagnostic["severity"] for diagnostic in editor.diagnostics("k.cl")})
    assert found == [set(), {3}]


def test_the_life_cycle(launch):
    editor = launch()
    assert editor.ask("textDocument/hover")["error"]["code"] == -32002
    assert not editor.ask("initialize", {"capabilities": {}})["result"]["capabilities"]["codeActionProvider"]
    for method, code in (("initialize", -32600), ("$/other", -32601), ("textDocument/hover", -32602)):
        assert editor.ask(method)["error"]["code"] == code
    assert editor.ask("shutdown")["result"] is None and editor.ask("shutdown")["error"]["code"] == -32600
    editor.notify("exit")
    assert editor.process.wait(60) == 0
    editor = launch().start()
    editor.process.stdin.close()
    assert editor.process.wait(60) == 1


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (lambda: framed(b"{"), "not JSON"),
        (lambda: framed(b'"\xe9"'), "UTF-8"),
        (lambda: b"Content-Type: application/json; charset=utf-16\r\n" + framed(b"{}"), "UTF-8"),
        (lambda: framed(b"[]"), "no method"),
        (lambda: framed(b"[" * 100_000 + b"]" * 100_000), "limit of 64"),
        (lambda: framed(b" " * (65 << 20)), "limit of 64 MiB"),
    ],
    ids=range(6),
)
def test_a_bad_message_is_refused_and_the_next_is_served(editor, message, cause):
    editor.write(message())
    assert cause in editor.answer_to(None)["error"]["message"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"hello\n", "does not start with a header"),
        (b"Content-Length: 12x\r\n\r\n", "no valid Content-Length"),
        (b"Content-Length: 99999999999\r\n\r\n", "no valid Content-Length"),
        (b"x" * 2000, "limit of 1024 bytes"),
    ],
    ids=range(4),
)
def test_lost_framing_ends_the_server_with_the_cause(clport, data, cause):
    outcome = clport("lsp", input=data)
    assert outcome.status == 2 and cause in outcome.err


def test_neovim_with_the_manuals_lines(clport, tmp_path):
    new, old = re.findall(r"^```lua\n(.*?)^```", (ROOT / "docs/editors.md").read_text(), re.DOTALL | re.MULTILINE)
    (tmp_path / "init.lua").write_text(f"{new.splitlines()[0]}\nif vim.lsp.enable then\n{new}else\n{old}end\n")
    clport.write(
        "my k.cl", b"/* \xe9 */ typedef struct { char c; int i; } Pair;\r\nkernel void k(global Pair* p) {}\r\n"
    )
    home = {"HOME": tmp_path, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    script = f"luafile {Path(__file__).with_name('neovim_session.lua')}"
    command = [tool("nvim"), "--headless", "-n", "-i", "NONE", "-u", tmp_path / "init.lua", "my k.cl", "-c", script]
    run(*command, "-c", "cquit", cwd=clport.folder, env=home, check=True)
    seen = json.loads((clport.folder / "seen.json").read_text())
    assert (seen["code"], seen["marked"]) == ("double-literal", "0.1")
    assert seen["fixed"].endswith("*= 0.1f; }") and "8 bytes" in seen["hover"]
