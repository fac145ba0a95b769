"""Finds the processes that one run of clport started, by a mark in their environment, and caps them."""

import contextlib
import resource
import time
import uuid
from pathlib import Path


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def new_mark():
    return {"CLPORT_TEST_MARK": uuid.uuid4().hex}


def marked(mark):
    """The name of each living process with the mark, by its id."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if mark["CLPORT_TEST_MARK"].encode() in (folder / "environ").read_bytes():
                found[int(folder.name)] = (folder / "comm").read_text().strip()
    return found


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
