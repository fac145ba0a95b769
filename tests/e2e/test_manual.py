import re
import shutil

import pytest

from harness import ROOT
from kernels import CLEAN

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def first_example(page):
    return re.search(r"```toml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_project_files_example(clport):
    clport.write("clport.toml", first_example("project-file.md"))
    clport.write("kernels/common.cl", "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n")
    clport.write("kernels/inc_part.cl", "!")
    clport.write("kernels/twice.cl", CLEAN)
    outcome = clport("lint")
    assert (outcome.status, len(outcome.checks(status="pass")), len(outcome.checks(status="skip"))) == (0, 4, 4)


def test_the_cases_example(clport, pocl):
    clport.write("cases/saxpy.case.toml", first_example("cases.md"))
    shutil.copy(ROOT / "kernels/saxpy.cl", clport.write("kernels/saxpy.cl", ""))
    outcome = clport("run", "--device", pocl)
    assert (outcome.status, outcome.check()["status"]) == (0, "pass")
