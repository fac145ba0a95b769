"""The worker that evaluates references. clport starts it by its path, and speaks to it on descriptor 3."""

import json
import os
import socket
import struct
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

# NumPy's own threads would only compete with the other checks.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))

from clport_reference import OPERATIONS, Mistake  # noqa: E402

LENGTH = struct.Struct("=Q")


def receive(channel: socket.socket) -> tuple[dict[str, Any], list[int]] | None:
    head, descriptors, _, _ = socket.recv_fds(channel, LENGTH.size, 8, socket.MSG_WAITALL)
    if len(head) < LENGTH.size:
        return None
    with channel.makefile("rb") as stream:
        return json.loads(stream.read(LENGTH.unpack(head)[0])), descriptors


def describe(error: BaseException) -> str:
    """One line, with the innermost place in the user's own code."""
    if isinstance(error, Mistake):
        return str(error)
    traceback.print_exception(error)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((str(HERE), sys.prefix + "/lib", "<"))
    ]
    place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def answer_to(request: dict[str, Any], descriptors: list[int]) -> bytes:
    read: set[str] = set()

    def note_read(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike):
            read.add(os.path.abspath(arguments[0]))

    sys.addaudithook(note_read)
    answer: dict[str, Any]
    try:
        answer = {"body": {"value": OPERATIONS[request["op"]](request["body"], descriptors), "read": sorted(read)}}
    except BaseException as error:  # A reference may call sys.exit.
        answer = {"error": describe(error)}
    sys.stdout.flush()
    return json.dumps(answer, ensure_ascii=False).encode(errors="replace")


def answer_in_child(request: dict[str, Any], descriptors: list[int]) -> bytes:
    """A reference may change modules, paths and NumPy's state, and none of that must reach the next."""
    with tempfile.TemporaryFile() as file:
        if (child := os.fork()) == 0:
            file.write(answer_to(request, descriptors))
            file.flush()
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        file.seek(0)
        if status == 0 and (data := file.read()):
            return data
    # Ending as the child did lets clport name the cause.
    if status < 0:
        os.kill(os.getpid(), -status)
    os._exit(abs(status))


def main() -> None:
    channel = socket.socket(fileno=3)
    channel.set_inheritable(False)
    while (frame := receive(channel)) is not None:
        request, descriptors = frame
        data = answer_in_child(request, descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        channel.sendall(LENGTH.pack(len(data)) + data)


if __name__ == "__main__":
    main()
