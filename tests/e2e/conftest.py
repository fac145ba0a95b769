import os

import pytest
from recording import compile_c

from harness import Clport, require_driver


@pytest.fixture
def clport(tmp_path, request):
    """The program under test, in an empty folder of its own."""
    folder = tmp_path / "project"
    folder.mkdir()
    program = Clport(folder)
    # Tests with a driver share a cache, so that each device's language is probed once.
    if {"pocl", "rusticl", "oclgrind", "driver", "compiler"} & set(request.fixturenames):
        program.environment["CLPORT_CACHE_DIR"] = str(tmp_path.parent / "cache")
    return program


@pytest.fixture
def all_drivers(clport):
    """Lets the program see every driver that is installed."""
    del clport.environment["OCL_ICD_VENDORS"]


@pytest.fixture
def pocl():
    return require_driver("pocl")


@pytest.fixture
def rusticl():
    return require_driver("rusticl")


@pytest.fixture
def oclgrind():
    return require_driver("oclgrind")


@pytest.fixture(scope="session")
def scenarios(tmp_path_factory):
    """An OpenCL application to record."""
    return compile_c("scenarios", tmp_path_factory.mktemp("application"), "-lOpenCL", "-pthread")


def pytest_sessionfinish(session, exitstatus):
    """CTest shows only a test's status, so a skip in a file that otherwise passed must become one."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and reporter.stats.get("skipped") and "CLPORT_BUILD_DIR" in os.environ:
        session.exitstatus = 77
