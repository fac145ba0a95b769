"""References: from a case's inputs, in shared memory, to its expected outputs, in .npy files."""

from .arrays import Mistake
from .cpp import run_cpp
from .expression import run_numpy
from .function import run_check, run_python

OPERATIONS = {"numpy": run_numpy, "python": run_python, "cpp": run_cpp, "check": run_check}

__all__ = ["OPERATIONS", "Mistake"]
