"""What the benchmarks share."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path


def cpu_seconds(
    command: Sequence[str | Path], folder: Path | None = None, environment: dict[str, str] | None = None
) -> float:
    """Of the command and all that it waits for, whether it fails or not."""
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | (environment or {}), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    usage = os.wait4(process.pid, 0)[2]
    return float(usage.ru_utime + usage.ru_stime)
