"""Usage: render.py CONTENT.json PAGE.html. clport starts it; harness/output/html/html.cpp writes the content."""

import gc
import sys
from pathlib import Path

if __name__ == "__main__":
    # Python runs with -P, so that nothing is imported from the project that is being checked.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from clport_report.page import render

    # A large report is a million objects with no cycle, which the collector would only walk again and again.
    gc.disable()
    content, page = map(Path, sys.argv[1:])
    page.write_text(render(content.read_text(encoding="utf-8")), encoding="utf-8")
