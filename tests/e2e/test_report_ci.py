"""JUnit, SARIF, and what is written on GitHub Actions."""

import gzip
import json
import random
import re
import xml.etree.ElementTree as ElementTree
from urllib.parse import unquote

import pytest
from result_files import HOSTILE, check, every_status, finding, write_hostile_results, write_results

KERNEL = "/* é😀 */ kernel void k(global float* x) { x[0] *= 0.5; }"
# Of the literal, in UTF-16 units.
COLUMN = KERNEL.index("0.5") + 2


def junit(clport, *command):
    clport(*command, "--junit", "junit.xml")
    return ElementTree.parse(clport.folder / "junit.xml").getroot()


def sarif(clport, *command, **options):
    file = clport.folder / "log.sarif"
    clport(*command, "--sarif", file, **options)
    log = json.loads(file.read_text())
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    return run


def on_github(clport, *command, **options):
    """The workflow commands and the job summary."""
    summary = clport.folder / "summary.md"
    variables = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(clport.folder), "GITHUB_STEP_SUMMARY": str(summary)}
    outcome = clport(*command, env=variables, **options)
    lines = (outcome.out + outcome.err).splitlines()
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line], summary.read_text()


def test_junit_tells_every_status_apart(clport):
    root = junit(clport, "report", write_results(clport, "a.json", *every_status()))
    marks = {case.get("name"): [(part.tag, part.get("type")) for part in case] for case in root.iter("testcase")}
    out, err = ("system-out", None), ("system-err", None)
    assert marks == {
        "pass.cl": [],
        "warned.cl": [out],
        "known.cl": [out],
        "fail.cl": [("failure", "double-literal")],
        "pitfall.cl": [("skipped", "xfail"), out],
        "skip.cl": [("skipped", "skip")],
        "bare.cl": [("error", "needs-configuration")],
        "crash.cl": [("error", "crash"), err],
        "slow.case.toml": [("error", "timeout")],
        "lost.case.toml": [("error", "error")],
    }
    assert [root.get(key) for key in ("tests", "failures", "errors", "time")] == ["10", "1", "4", "0.100"]
    totals = [sum(int(suite.get(key)) for suite in root) for key in ("tests", "failures", "errors", "skipped")]
    assert totals == [10, 1, 4, 2]


def test_junit_names_are_unique_and_gaps_show(clport):
    write_results(clport, "a.json", check(), shard={"index": 1, "count": 2})
    write_results(clport, "b.json", check("fail", log="x" * 1_000_000), absent_devices=["no gpu"])
    root = junit(clport, "report", "a.json", "b.json")
    names = [case.get("name") for case in root.iter("testcase")]
    assert names == ["a.cl", "a.cl (2)", "shard 2 of 2 is missing", "no gpu"]
    assert root.get("errors") == "1" and len(root.find(".//system-err").text) < 70_000


@pytest.mark.parametrize("top", ["workspace", "git", "current"])
def test_sarif_has_one_result_for_a_fault_with_its_place_help_and_fix(clport, top):
    clport.write("sub dir/clport.toml", '[[program]]\neach = ["*.cl"]')
    clport.write("sub dir/k#é.cl", KERNEL)
    inside = {"cwd": clport.folder / "sub dir"}
    if top == "git":
        clport.write(".git/HEAD", "")
    options = {"workspace": {**inside, "env": {"GITHUB_WORKSPACE": str(clport.folder)}}, "git": inside, "current": {}}
    run = sarif(clport, "lint", clport.folder / "sub dir/clport.toml", **options[top])

    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "sub%20dir/k%23%C3%A9.cl"
    assert place["region"] == {"startLine": 1, "startColumn": COLUMN, "endColumn": COLUMN + 3}
    assert result["level"] == "error" and "cl1.2-min and cl3.0-min" in result["message"]["text"]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"] == "double-literal" and "```c" in rule["help"]["markdown"]
    (edit,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    units = KERNEL.encode("utf-16-le")
    start, end = (2 * (edit["deletedRegion"][key] - 1) for key in ("startColumn", "endColumn"))
    fixed = units[:start].decode("utf-16-le") + edit["insertedContent"]["text"] + units[end:].decode("utf-16-le")
    assert fixed == KERNEL.replace("0.5", "0.5f")


def test_sarif_fingerprints_are_distinct_and_survive_moved_lines(clport):
    def fingerprints(before):
        clport.write("k.cl", before + "kernel void k(global float* x) {\nx[0] *= 0.5;\nx[0] *= 0.5;\n}")
        return [result["partialFingerprints"] for result in sarif(clport, "lint")["results"]]

    first, second = fingerprints("")
    assert first != second and fingerprints("// a\n// b\n") == [first, second]


def test_sarif_holds_only_what_asks_for_attention(clport):
    run = sarif(clport, "report", write_results(clport, "a.json", *every_status()))
    found = [(r["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], r["level"]) for r in run["results"]]
    assert found == [("fail.cl", "error"), ("bare.cl", "error"), ("warned.cl", "warning")]
    (invocation,) = run["invocations"]
    assert not invocation["executionSuccessful"] and "SIGSEGV" in str(invocation["toolExecutionNotifications"])


@pytest.mark.parametrize(
    ("one", "shard", "complete"),
    [
        (check("fail", findings=[finding()]), None, True),
        (check("skip"), None, False),
        (check("timeout", findings=[finding()], reason="no answer"), None, False),
        (check(), {"index": 1, "count": 2}, False),
    ],
)
def test_sarif_of_an_incomplete_run_closes_no_alert(clport, one, shard, complete):
    (invocation,) = sarif(clport, "report", write_results(clport, "a.json", one, shard=shard))["invocations"]
    levels = {notification["level"] for notification in invocation["toolExecutionNotifications"]}
    assert invocation["executionSuccessful"] == complete == ("error" not in levels)


def test_a_guess_that_fails_the_run_is_in_junit_and_sarif(clport):
    kernels = [{"name": "k", "file": "a.cl", "line": 1, "stages": ["lint"], "guessed": True}]
    file = write_results(clport, "a.json", check(), kernels=kernels, fail_on_skip=True)
    assert "only on a guess" in junit(clport, "report", file).find(".//failure").get("message")
    (invocation,) = sarif(clport, "report", file)["invocations"]
    assert not invocation["executionSuccessful"] and "only on a guess" in str(invocation)


def test_sarif_names_the_file_behind_a_link(clport):
    clport.write("real/k.cl", KERNEL)
    (clport.folder / "link").symlink_to("real")
    (result,) = sarif(clport, "lint", "link/k.cl")["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "real/k.cl"


def test_sarif_doubles_braces_and_has_no_empty_text(clport):
    faulty = check("fail", findings=[finding("r", message="expected '}'")])
    run = sarif(clport, "report", write_results(clport, "a.json", faulty, rules={"r": {}}))
    assert run["results"][0]["message"]["text"].startswith("expected '}}'")
    (rule,) = run["tool"]["driver"]["rules"]
    assert rule["shortDescription"]["text"] and rule["help"]["text"]


@pytest.mark.parametrize(("count", "message_bytes"), [(25_100, 4), (7000, 950)])
def test_sarif_keeps_within_the_limits_of_code_scanning(clport, count, message_bytes):
    noise = random.Random(1)
    warnings = [finding("w", "warning", noise.randbytes(message_bytes).hex(), line=n) for n in range(count)]
    error = finding(
        "e", file="", line=0, notes=[{"message": "used here", "file": "a.cl", "line": n} for n in range(1500)]
    )
    rules = {"e": {"summary": "long " * 1000, "help": "text"}}
    run = sarif(
        clport, "report", write_results(clport, "a.json", check("fail", findings=[*warnings, error]), rules=rules)
    )
    assert 4000 < len(run["results"]) <= 25_000
    assert len(gzip.compress((clport.folder / "log.sarif").read_bytes(), 1)) < 10_000_000
    assert f"{count + 1 - len(run['results'])} findings" in str(run["invocations"])
    first = run["results"][0]
    assert first["ruleId"] == "e" and len(first["relatedLocations"]) < 100
    place = first["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]) == ("a.cl", {"startLine": 1})
    assert len(run["tool"]["driver"]["rules"][0]["fullDescription"]["text"]) <= 1024


def test_github_gets_an_annotation_and_a_summary(clport):
    clport.write("sub/a,b.cl", KERNEL)
    clport.write("summary.md", "earlier\n")
    (annotation,), summary = on_github(clport, "lint", cwd=clport.folder / "sub")
    assert annotation.startswith(f"::error file=sub/a%2Cb.cl,line=1,col={COLUMN},endColumn={COLUMN + 2},title=")
    assert "double-literal" in annotation and "0.5f" in annotation
    assert summary.startswith("earlier\n") and "1 program fails on" in summary and "| sub/a,b.cl:1:" in summary
    assert "::error" not in clport("lint").out


def test_github_is_not_told_of_expected_or_baselined_findings(clport):
    commands, summary = on_github(clport, "report", write_results(clport, "a.json", *every_status()), "--junit", "j")
    files = {re.search("file=([^,]*)", command)[1] for command in commands}
    assert files == {"fail.cl", "warned.cl", "bare.cl", "crash.cl", "slow.case.toml", "lost.case.toml"}
    for count in ("1 failed,", "1 in need of configuration", "1 in the baseline", "1 failed as expected", "1 skipped"):
        assert count in summary


@pytest.mark.parametrize("used", [0, 990_000, 1 << 20])
def test_github_limits(clport, used):
    findings = [finding(message="<" * 3000, line=n) for n in range(1, 499)] + [finding(severity="warning")]
    write_results(clport, "a.json", check("fail", findings=findings))
    clport.write("summary.md", "x" * used)
    commands, summary = on_github(clport, "report", "a.json", "--junit", "j")
    assert [command.split()[0] for command in commands] == ["::error"] * 10 + ["::warning", "::notice"]
    assert "488 more findings" in commands[-1]
    assert len(summary.encode()) <= 1 << 20
    assert ("more findings" in summary) == (used < 1 << 20)


def test_users_text_stays_text(clport):
    file = write_hostile_results(clport, "a.json")
    failure = junit(clport, "report", file).find(".//failure")
    assert failure.get("message").startswith(HOSTILE[:60]) and "\\x1B" in failure.text

    (result,) = sarif(clport, "report", file)["results"]
    assert "\\[a\\](b)" in result["message"]["text"] and "{{0}}" in result["message"]["text"]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert re.fullmatch(r"[\w%/.~-]+", uri) and unquote(uri) == HOSTILE

    (annotation,), summary = on_github(clport, "report", file, "--junit", "j")
    assert annotation.isprintable() and "##[" not in annotation and "%250A" in annotation
    assert not re.search(r"<|(?<!\\)[`\[]|^::|\x1b", summary, re.MULTILINE)
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in summary.splitlines() if line.startswith("|")} == {6}


def test_bytes_that_are_not_utf8_break_no_output(clport):
    clport.write("caf\udce9.cl", b"/* caf\xe9 \xa9 \x1b */ kernel void k(global float* x) { x[0] *= 0.5; }")
    on_github(clport, "lint", "--html", "page.html")
    assert "double-literal" in (clport.folder / "page.html").read_text()
    assert "caf\\xE9.cl" in junit(clport, "lint").find(".//failure").text
    place = sarif(clport, "lint")["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "caf%E9.cl" and place["region"]["startColumn"] == 57
