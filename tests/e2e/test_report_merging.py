"""`clport report`: what it reads, what it refuses, and that merging hides nothing."""

import json
import re

import jsonschema
import pytest
from result_files import check, every_status, finding, layout_check, run_check, write_results

from harness import SCHEMA, read_results

KERNEL = "kernel void k(global float* x) { x[0] *= 0.5; }"


def merged(clport, *files):
    outcome = clport("report", *files, "--results", "merged.json")
    outcome.results = read_results(clport.folder / "merged.json")
    return outcome


def page_of(clport, *files, status=0):
    """Without the views of single targets."""
    assert clport("report", *files, "-o", "page.html").status == status
    return re.sub(r"(?s)<template data-on=.*?</template>", "", (clport.folder / "page.html").read_text())


def document(*checks, **more):
    return json.dumps({"format": 1, "checks": checks, **more})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "damaged"),
        (document(check())[:-20], "damaged"),
        ("[" * 100_000 + "]" * 100_000, "not a results file"),
        ('{"checks": []}', "not a results file"),
        ('{"format": "1", "checks": []}', "not a results file"),
        ('{"format": 2, "checks": "changed beyond recognition"}', "format 2"),
        ('{"format": 1}', '"checks" is missing'),
        ('{"format": 1, "checks": {}}', "not a list"),
        (document(check(), 7), 'check 2, "stage" is missing'),
        (document({"stage": "lint", "subject": "a.cl", "on": "t"}), '"status" is missing'),
        (document(check("passed")), '"passed" is not a valid'),
        (document({**check(), "findings": 3}), "check 1"),
        (document(check(findings=[{"rule": "r", "message": ""}])), '"severity" is missing'),
        (document(shard={"index": 3, "count": 2}), "no shard 3 of 2"),
    ],
    ids=range(14),
)
def test_a_bad_file_is_refused_by_name_and_the_old_page_stays(clport, content, cause):
    write_results(clport, "good.json", check())
    clport.write("bad.json", content.encode())
    page = clport.write("page.html", "old")
    for arguments in (["good.json", "bad.json"], ["good.json", "--against", "bad.json"]):
        outcome = clport("report", *arguments, "-o", page)
        assert outcome.status == 2
        assert "bad.json" in outcome.err and cause in outcome.err
    assert page.read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "page.html"], "name the results files"),
        (["a.json"], "-o FILE.html"),
        (["absent.json", "-o", "page.html"], "absent.json"),
        (["a.json", "-o", "./a.json"], "overwrite"),
        (["a.json", "-o", "x", "--junit", "x"], "two outputs"),
        (["a.json", "-o", "a.json/page.html"], "cannot write"),
    ],
)
def test_bad_usage(clport, arguments, cause):
    before = write_results(clport, "a.json", check()).read_text()
    outcome = clport("report", *arguments)
    assert outcome.status == 2 and cause in outcome.err
    assert (clport.folder / "a.json").read_text() == before


def test_without_jinja2_the_page_is_refused_before_any_check(clport):
    clport.write("a.cl", KERNEL)
    outcome = clport("lint", "--html", "page.html", env={"CLPORT_PYTHON": "/bin/false"})
    assert outcome.status == 2 and "python3-jinja2" in outcome.err and outcome.results is None


def test_no_module_of_the_project_is_imported(clport):
    clport.write("jinja2.py", "open('imported', 'w')")
    results = write_results(clport, "a.json", check())
    results.write_bytes(b"\xef\xbb\xbf" + results.read_bytes() + b"\r\n")
    assert "1 check passed" in page_of(clport, "a.json")
    assert not (clport.folder / "imported").exists()


@pytest.mark.parametrize(
    ("checks", "more", "tone", "sentence"),
    [
        ([check(), check(on="b")], {}, "pass", "All 2 checks passed, on 2 targets."),
        ([check(), check("xfail", "b.cl")], {}, "pass", "No unexpected failure on 1 target."),
        ([check(), check("skip", "b.cl")], {}, "pass", "Skipped everywhere: b.cl."),
        ([check(), check("skip", stage="simulate")], {}, "pass", "Never simulated: a.cl."),
        ([check("skip"), check(stage="build", on="gpu")], {}, "pass", "Never linted: a.cl."),
        ([check(gaps=["a loop is too long"])], {}, "pass", "Partly checked"),
        ([check(), check("fail", "b.cl")], {}, "fail", "1 of 2 programs fails on cl1.2-min."),
        (
            [check("fail"), check("fail", "b.cl", "t")],
            {},
            "fail",
            "2 programs fail on at least one of cl1.2-min and t.",
        ),
        ([check("crash", stage="run", on="gpu")], {}, "fail", "1 case fails on gpu."),
        ([check(), check("fail", "b.cl"), check("fail", "c", stage="run")], {}, "fail", "programs and 1 of 1 case"),
        ([], {}, "incomplete", "Nothing was checked."),
        ([check("skip")], {}, "incomplete", "every check was skipped"),
        ([check("error")], {}, "incomplete", "1 check could not be carried out."),
        ([check("error", findings=[finding("needs-configuration")])], {}, "incomplete", "without configuration"),
        ([check()], {"absent_devices": ["no device is a gpu"]}, "incomplete", "absent: no device is a gpu"),
        ([check()], {"driver_problems": [{"driver": "amd", "cause": "it hung"}]}, "pass", "amd is unusable: it hung"),
    ],
)
def test_the_verdict(clport, checks, more, tone, sentence):
    page = page_of(clport, write_results(clport, "a.json", *checks, **more))
    assert f'class="tone-{tone}"' in page and sentence in page


@pytest.mark.parametrize(
    ("other", "more", "words"),
    [
        ("pass", {}, "no check was left out"),
        ("timeout", {}, "1 check did not finish"),
        ("pass", {"absent_devices": ["no gpu"], "shard": {"index": 1, "count": 2}}, "no gpu"),
    ],
)
def test_the_page_says_that_nothing_was_left_out_only_where_that_is_so(clport, other, more, words):
    file = write_results(clport, "a.json", check(), check(other, stage="build", on="cpu"), **more)
    card = re.search('(?s)id="gaps".*?</section>', page_of(clport, file, status=int("shard" in more)))[0]
    assert words in card and ("left out" in card) == ("left out" in words)
    assert ("shard 2 of 2 is missing" in card) == ("shard" in more)


def test_wrong_results_are_to_be_mended_before_refusals(clport):
    refused = [check("fail", name, findings=[finding(file=name)]) for name in ("b.cl", "c.cl")]
    page = page_of(clport, write_results(clport, "a.json", *refused, check("fail", findings=[finding("data-race")])))
    assert re.findall('href="#rule=(.*?)"', page) == ["data-race", "double-literal"]


def test_shards_merge_to_the_whole_and_a_missing_one_is_an_error(clport):
    for name in "abc":
        clport.write(f"{name}.cl", KERNEL.replace("0.5", "0.5f"))
    whole = clport("lint")
    for index in (1, 2, 3):
        clport("lint", "--shard", f"{index}/3", "--results", f"{index}.json")
    outcome = merged(clport, "3.json", "1.json", "2.json", "1.json")
    assert outcome.status == 0
    assert sorted(c["id"] for c in outcome.checks()) == sorted(c["id"] for c in whole.checks())

    outcome = merged(clport, "1.json", "3.json", "3.json")
    assert outcome.status == 1 and "shard 2 of 3 is missing" in outcome.err
    page = page_of(clport, "merged.json", status=1)
    assert 'class="tone-incomplete"' in page and "shard 2 of 3 is missing" in page
    assert 'class="tone-pass"' in page_of(clport, "merged.json", "2.json")


def test_shards_of_different_plans_do_not_complete_each_other(clport):
    files = [
        write_results(clport, f"{n}.json", check(), shard={"index": n, "count": 2, "plan": str(n)}) for n in (1, 2)
    ]
    outcome = merged(clport, *files)
    assert outcome.status == 1 and "different checks or devices" in outcome.err


@pytest.mark.parametrize("statuses", [("pass", "fail"), ("fail", "pass"), ("skip", "crash", "pass")])
def test_one_check_with_different_results_is_kept_each_time(clport, statuses):
    outcome = merged(clport, *(write_results(clport, f"{s}.json", check(s, id="same")) for s in statuses))
    assert [c["status"] for c in outcome.checks()] == list(statuses)
    assert len({c["id"] for c in outcome.checks()}) == len(statuses)
    assert 'class="tone-fail"' in page_of(clport, "merged.json")


def test_equal_checks_become_one_that_names_its_files(clport):
    write_results(clport, "a.json", check(seconds=1))
    write_results(clport, "b.json", check(seconds=2))
    assert merged(clport, "a.json", "b.json").check()["origins"] == ["a.json", "b.json"]


def test_devices_that_share_an_id_stay_apart_and_keep_their_commands(clport):
    for name, cpu in (("a", "Xeon"), ("b", "Epyc"), ("c", "Epyc")):
        build = check(subject=f"{name}.cl", stage="build", on="cpu", id=f"{name}@cpu")
        write_results(clport, name, build, devices=[{"id": "cpu", "name": cpu}], command=["clport", "build", name])
    outcome = merged(clport, "a", "b", "c")
    assert [(d["id"], d["name"]) for d in outcome.results["devices"]] == [("cpu", "Xeon"), ("cpu (2)", "Epyc")]
    assert [c["on"] for c in outcome.checks()] == ["cpu", "cpu (2)", "cpu (2)"]
    assert outcome.check(subject="b.cl")["command"] == "clport build b --only b@cpu"


def test_equal_file_names_of_two_projects_stay_two_files(clport):
    for name in ("one", "two"):
        clport.write(f"{name}/clport.toml", '[[program]]\neach = ["k.cl"]')
        clport.write(f"{name}/k.cl", f"{KERNEL} // {name}")
        clport("lint", f"{name}/clport.toml", "--results", f"{name}.json")
    outcome = merged(clport, "one.json", "two.json")
    assert outcome.places("double-literal") == [("one/k.cl", 1, 42), ("two/k.cl", 1, 42)]
    assert outcome.results["sources"]["two/k.cl"]["1"].endswith("// two")


def test_source_that_two_files_dispute_is_not_shown(clport):
    files = [write_results(clport, text, sources={"a.cl": {"1": text}, "b.cl": {"1": "b"}}) for text in "xy"]
    assert merged(clport, *files).results["sources"] == {"b.cl": {"1": "b"}}


def test_hundreds_of_files_merge(clport):
    files = [write_results(clport, f"{n}.json", check(subject=f"{n}.cl"), targets=[{"name": "t"}]) for n in range(400)]
    outcome = merged(clport, *files)
    assert len(outcome.checks()) == 400 and len(outcome.results["targets"]) == 1


def closed(schema):
    """Refuses the keys that the schema does not describe."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {key: closed(value) for key, value in schema.items()} | (
        {"additionalProperties": False} if "properties" in schema else {}
    )


def test_the_schema_describes_every_key(clport):
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    edited = check("fail", findings=[finding(notes=[{}], fix=[{}])])
    described = {"devices": [{"id": "gpu"}], "driver_problems": [{}], "shard": {"index": 1, "count": 1}}
    checks = [*every_status(), edited, layout_check(), run_check("gpu", "N=1")]
    outcome = merged(clport, write_results(clport, "a.json", *checks, **described))
    jsonschema.Draft202012Validator(closed(SCHEMA)).validate(outcome.results)
