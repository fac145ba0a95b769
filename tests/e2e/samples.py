"""Reads and runs the samples in tests/samples, one file for each lint rule.

A line `//--- NAME [FLAG...]` starts a sample, which is linted with those flags. A NAME with a dot, such as
`common.h`, is a file that the samples may include. The findings must be exactly those that comments mark:

    x[i] = 0.5 * y; // finds: double-literal

A mark is a list of `RULE` or `RULE on TARGET TARGET`, split by commas. It may end in `; says: TEXT`, which the message
or hint of a finding on that line must hold. `// note` marks a line that some finding's note must point to.
"""

import re
import shlex
from collections import defaultdict
from dataclasses import dataclass

START = re.compile(r"^//--- (\S+)(.*)\n", re.MULTILINE)
MARK = re.compile(r"(?://|/\*) finds: (.*?)(?:; says: (.*?))?(?: \*/.*)?$")


@dataclass
class Sample:
    file: str
    flags: tuple
    text: str


def read_samples(path):
    parts = START.split(path.read_text())[1:]
    return [
        Sample(name if "." in name else f"{name}.cl", tuple(shlex.split(flags)), text)
        for name, flags, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]


def lint_samples(clport, samples):
    """The checks of all samples, from one run for each set of flags."""
    groups = defaultdict(list)
    for sample in samples:
        (clport.folder / sample.file).write_text(sample.text)
        if sample.file.endswith(".cl"):
            groups[sample.flags].append(sample.file)
    checks = []
    for flags, files in groups.items():
        outcome = clport("lint", "--no-cache", *flags, *files)
        assert outcome.results, outcome.err
        checks += outcome.checks()
    return checks


def faults_of(samples, checks):
    """How the findings differ from the marks, as one line for each difference."""
    found, noted, faults = defaultdict(list), set(), []
    for check in checks:
        if check["status"] in ("crash", "timeout") or (check["status"] == "error" and not check["findings"]):
            faults.append(f"{check['subject']}: {check['status']}: {check['reason']}")
        for finding in check["findings"]:
            found[finding["file"], finding["line"], finding["rule"]].append((check["on"], finding))
            noted |= {(note["file"], note["line"]) for note in finding["notes"]}
    for sample in samples:
        for number, line in enumerate(sample.text.split("\n"), 1):
            place = (sample.file, number)
            if line.endswith("// note") and place not in noted:
                faults.append(f"{sample.file}:{number}: no note: {line.strip()}")
            if mark := MARK.search(line):
                faults += [f"{sample.file}:{number}: {fault}: {line.strip()}" for fault in _take(found, place, mark)]
    for (file, number, rule), hits in found.items():
        faults.append(f"{file}:{number}: unexpected {rule} on {[on for on, _ in hits]}: {hits[0][1]['message']}")
    return faults


def _take(found, place, mark):
    said = ""
    for entry in mark[1].split(","):
        rule, _, targets = entry.strip().partition(" on ")
        hits = found.pop((*place, rule), [])
        said += " ".join(f"{finding['message']} {finding.get('hint', '')} " for _, finding in hits)
        if not hits:
            yield f"missed {rule}"
        elif targets and {on for on, _ in hits} != set(targets.split()):
            yield f"{rule} is on {sorted({on for on, _ in hits})}"
    if mark[2] and mark[2] not in said:
        yield f"says {said!r}"
