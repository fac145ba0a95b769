import pytest
from samples import faults_of, lint_samples, read_samples

from harness import ROOT


@pytest.mark.parametrize("path", sorted((ROOT / "tests" / "samples").glob("*.txt")), ids=lambda path: path.stem)
def test_findings_are_those_marked(clport, path):
    samples = read_samples(path)
    faults = faults_of(samples, lint_samples(clport, samples))
    assert not faults, "\n".join(["", *faults])
