"""Whether the project will work on one target or device, in a few words."""

from collections import Counter
from dataclasses import dataclass

from . import Record
from .matrix import STAGES, Column, Row

FAULTS = ("fail", "crash", "timeout")
# For the grades of a column's programs and cases, the gravest first: the answer, and what to say after their number.
ANSWERS = {
    "fail": ("No", "failed"),
    "error": ("Not known", "not done"),
    "unconfigured": ("Not known", "unconfigured"),
    "warning": ("Has warnings", "warned"),
    "baselined": ("Has known faults", "baselined"),
    "xfail": ("Has known faults", "known bad"),
    "skip": ("Partly checked", "skipped"),
    "pass": ("No fault found", "passed"),
}


@dataclass
class Outlook:
    name: str
    # Gives the sign and the colour.
    grade: str
    answer: str
    details: list[str]
    # Those that made a check there.
    stages: list[str]


def gravest(checks: list[Record]) -> str | None:
    """Layout skips where there is nothing to compare, which leaves nothing out."""
    counted = [check for check in checks if check["stage"] != "layout" or check["grade"] != "skip"]
    grades = {"fail" if check["grade"] in FAULTS else check["grade"] for check in counted}
    return next((grade for grade in ANSWERS if grade in grades), None)


def outlook_of(column: Column, rows: list[Row], content: Record) -> Outlook:
    cells = [row.cells[column.name] for row in rows if column.name in row.cells]
    counts = Counter(filter(None, map(gravest, cells)))
    done = [check for cell in cells for check in cell if check["grade"] != "skip"]
    if not done:
        return Outlook(column.name, "skip", "Not known", ["every check was skipped"], [])
    grade = next(grade for grade in ANSWERS if counts[grade])
    details = [f"{counts[grade]:,} {phrase}" for grade, (_, phrase) in ANSWERS.items() if counts[grade]]
    if spilling := sum(kernel["spills"] > 0 for check in done for kernel in check.get("resources", ())):
        details.append(f"{spilling:,} {'kernel spills' if spilling == 1 else 'kernels spill'}")
    stages = sorted({check["stage"] for check in done}, key=STAGES.index)
    if grade != "fail" and content["left_out"]["missing_shards"]:
        return Outlook(column.name, "error", "Not known", ["a shard is missing", *details], stages)
    has_gaps = any(check.get("gaps") for check in done)
    if grade == "pass" and (has_gaps or any(not each["stages"] or each["guessed"] for each in content["kernels"])):
        grade = "skip"
    return Outlook(column.name, grade, ANSWERS[grade][0], details, stages)
