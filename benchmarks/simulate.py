#!/usr/bin/env python3
"""CPU time and memory of `clport simulate` on one target, against Oclgrind, on three kernels that no sampling touches.

The whole stage is held against `clport run --device oclgrind`, which has Oclgrind's race check on. One watched pass is
the stage on a target that leaves nothing to vary. For that ratio, each side's time for a launch of one work-group is
taken off its own, since that goes to starting and compiling.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

KERNELS = """
#define TILE 16
kernel void matmul(int n, global const float* a, global const float* b, global float* y) {
    local float rows[TILE][TILE], columns[TILE][TILE];
    int u = get_local_id(0), v = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        rows[v][u] = a[row * n + t + u];
        columns[v][u] = b[(t + v) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k)
            sum += rows[v][k] * columns[k][u];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[row * n + column] = sum;
}
kernel void reduction(global const float* x, global float* y) {
    local float part[256];
    size_t l = get_local_id(0);
    part[l] = x[get_global_id(0)];
    for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < step)
            part[l] += part[l + step];
    }
    if (l == 0)
        y[get_group_id(0)] = part[0];
}
kernel void stencil(int n, global const float* x, global float* y) {
    int u = get_global_id(0), v = get_global_id(1), at = v * n + u;
    if (u == 0 || v == 0 || u == n - 1 || v == n - 1)
        y[at] = x[at];
    else
        y[at] = 0.5f * x[at] + 0.125f * (x[at - 1] + x[at + 1] + x[at - n] + x[at + n]);
}
"""
SQUARE = 'global = ["n", "n"]\nlocal = [16, 16]\nargs.y = { count = "n * n" }\n'
# Each with its size, and the size of one work-group. Inputs of 1 keep the reference out of the times.
CASES = {
    "matmul": (
        SQUARE + 'args.a = { count = "n * n", fill = 1 }\nargs.b = { count = "n * n", fill = 1 }\n'
        'expect.y = { fill = "n" }',
        128,
        16,
    ),
    "reduction": (
        'global = ["n"]\nlocal = [256]\nargs.x = { count = "n", fill = 1 }\nargs.y = { count = "n / 256" }\n'
        "expect.y = { fill = 256 }",
        1 << 18,
        256,
    ),
    "stencil": (SQUARE + 'args.x = { count = "n * n", fill = 1 }\nexpect.y = { fill = 1 }', 768, 16),
}
UNVARIED = 'extends = "cl1.2-max"\nsource = "a benchmark"\nflushes_denormals = []\n'


@dataclass
class Cost:
    seconds: float
    # Of the largest process.
    mebibytes: float


def cost_of(command: list[str | Path], folder: Path, rounds: int) -> Cost:
    costs = []
    for _ in range(rounds):
        process = subprocess.Popen(
            [*command, "-j1", "--results", "results.json"], cwd=folder, stdout=subprocess.DEVNULL
        )
        usage = os.wait4(process.pid, 0)[2]
        (check,) = json.loads((folder / "results.json").read_text())["checks"]
        if check["status"] != "pass" or check.get("sampled") or check["findings"]:
            sys.exit(f"{check['id']} is no plain pass: {check['status']} {check['reason']}")
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clport", type=Path, default=ROOT / "build/bin/clport")
    parser.add_argument("--rounds", type=int, default=5, help="runs of the simulator, of which the middle one counts")
    arguments = parser.parse_args()
    clport = arguments.clport.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["CLPORT_CACHE_DIR"] = str(folder / "cache")
        (folder / "k.cl").write_text(KERNELS)
        (folder / "unfused.cl").write_text("#pragma OPENCL FP_CONTRACT OFF\n" + KERNELS)
        (folder / "unvaried.toml").write_text(UNVARIED)

        def write_case(name: str, size: int, source: str = "k.cl") -> str:
            text = f'source = "{source}"\nkernel = "{name}"\nmatrix = {{ n = [{size}] }}\n{CASES[name][0]}\n'
            (folder / "k.case.toml").write_text(text)
            return "k.case.toml"

        def oclgrind(name: str, size: int) -> Cost:
            return cost_of(
                [clport, "run", write_case(name, size), "--device", "oclgrind", "--timeout", "900"], folder, 1
            )

        def simulate(case: str, target: str) -> Cost:
            return cost_of([clport, "simulate", case, "--target", target], folder, arguments.rounds)

        for name, (_, size, least) in CASES.items():
            peer, peer_start = oclgrind(name, size), oclgrind(name, least)
            stage = simulate(write_case(name, size), "cl1.2-max")
            one, start = (simulate(write_case(name, n, "unfused.cl"), "unvaried.toml") for n in (size, least))
            peer_pass, own_pass = peer.seconds - peer_start.seconds, one.seconds - start.seconds
            print(
                f"{name}: Oclgrind {peer.seconds:.1f} s, the stage {stage.seconds:.2f} s, "
                f"ratio {peer.seconds / stage.seconds:.0f}; one pass {peer_pass:.1f} s and {own_pass:.3f} s, "
                f"ratio {peer_pass / own_pass:.0f}; memory above the start {peer.mebibytes - peer_start.mebibytes:.0f} "
                f"and {one.mebibytes - start.mebibytes:.0f} MiB",
                flush=True,
            )


if __name__ == "__main__":
    main()
