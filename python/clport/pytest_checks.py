"""Collects a test for each check. One run of clport, which is parallel by itself, serves all that are selected."""

import dataclasses
import fcntl
import functools
import json
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import pytest

from clport.checks import SKIPPED, BadInput, Project, Run


class Checks(pytest.Collector):
    @functools.cached_property
    def project(self) -> Project:
        config = self.config
        paths = [str(path) for path in config.getini("clport_paths")]
        options = [word for text in config.getoption("clport_options") for word in shlex.split(text)]
        return Project(config.rootpath, [*paths, *config.getini("clport_options"), *options])

    def collect(self) -> Iterator[pytest.Item]:
        try:
            checks = self.project.list_checks()
        except BadInput as error:
            # Unlike a test, this is not hidden by -k.
            raise self.CollectError(str(error)) from error
        for check in checks:
            yield CheckItem.from_parent(self, name=check["id"])
        yield Verdict.from_parent(self, name="verdict")

    @property
    def selected(self) -> list[pytest.Item]:
        return [item for item in self.session.items if item.parent is self]

    def _check(self) -> Run:
        is_whole = any(isinstance(item, Verdict) for item in self.selected)
        return self.project.check([] if is_whole else [item.name for item in self.selected])

    @functools.cached_property
    def run(self) -> Run:
        worker = getattr(self.config, "workerinput", None)
        if worker is None:
            return self._check()
        # Each worker of pytest-xdist has every test among its items, so the first to come checks for all.
        with Path(self.config.option.basetemp).with_name(f"clport-{worker['testrunuid']}.json").open("a+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if file.seek(0, 2) == 0:
                json.dump(dataclasses.asdict(self._check()), file)
            file.seek(0)
            return Run(**json.load(file))


class Item(pytest.Item):
    parent: Checks

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.add_marker("clport")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.config.rootpath / "clport", 0, self.name

    def fail(self, text: str) -> NoReturn:
        pytest.fail(text, pytrace=False)

    def skip(self, reason: str) -> NoReturn:
        # Otherwise each skip is said to come from this file.
        raise pytest.skip.Exception(reason, _use_item_location=True)


class CheckItem(Item):
    def runtest(self) -> None:
        run = self.parent.run
        check = run.checks.get(self.name)
        if check is None:
            self.fail(f"clport gave no result for this check\n{run.output}")
        if check.get("log"):
            self.add_report_section("call", "log of clport's worker", check["log"])
        if check["status"] in ("pass", "skip") and check["findings"]:
            self.user_properties.append(("clport findings", run.findings_text(check)))
        if check["status"] == "skip":
            self.skip(check["reason"])
        if check["status"] == "xfail":
            pytest.xfail(check["reason"] or "the project expects these findings")
        if check["status"] != "pass":
            self.fail(run.failure_text(check))


class Verdict(Item):
    """What no selected check shows, such as an absent device, that nothing was checked, and --fail-on-skip."""

    def runtest(self) -> None:
        run = self.parent.run
        statuses = {check["status"] for check in run.checks.values()}
        absent = run.results.get("absent_devices")
        is_named = any(word.partition("=")[0] in ("--device", "--icd") for word in self.parent.project.arguments)
        if run.status == SKIPPED and absent and not is_named and statuses - {"skip"}:
            self.skip("; ".join(absent))
        selected = (run.checks[item.name] for item in self.parent.selected if item.name in run.checks)
        if run.status == 1 and any(check["status"] not in ("pass", "skip", "xfail") for check in selected):
            self.skip("other tests show the failed checks")
        if run.status != 0:
            self.fail(run.output)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "clport: a check of OpenCL kernels, which --clport collects")


# First, so that -k, -m and --lf see these tests too.
@pytest.hookimpl(tryfirst=True)  # type: ignore[misc]
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    items.extend(session.genitems(Checks.from_parent(session, name="clport", nodeid="clport")))


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """As pytest's own warnings they would fail the suites that turn those into errors."""
    reports = [*terminalreporter.getreports("passed"), *terminalreporter.getreports("skipped")]
    properties = (each for report in reports for each in getattr(report, "user_properties", ()))
    texts = dict.fromkeys(text for name, text in properties if name == "clport findings")
    if texts:
        terminalreporter.section("clport findings that fail nothing")
        terminalreporter.write_line("\n".join(texts))
