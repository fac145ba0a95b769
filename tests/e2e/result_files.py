"""Results files written by hand, for the states that a real run cannot give on demand."""

import json

# Markup of every output, workflow commands, control characters and a character beyond UTF-16's first plane.
HOSTILE = (
    "</script><img src=x onerror=alert(1)>]]>&amp;\"' | [a](b) `c` {0} {{7*7}} %0A \x1b[31m\x00\x85\ufffe 😀"
    "\r\n::error::forged\n##[error]forged"
)


def finding(rule="double-literal", severity="error", message="0.5 is a double", file="a.cl", line=3, **more):
    return {"rule": rule, "severity": severity, "message": message, "file": file, "line": line, "column": 1, **more}


def check(status="pass", subject="a.cl", on="cl1.2-min", stage="lint", findings=(), **more):
    """With the keys that every results file has, and no others."""
    required = {"stage": stage, "subject": subject, "on": on, "status": status, "findings": list(findings)}
    return {**required, "reason": "", "seconds": 0.01, **more}


def write_results(clport, name, *checks, **more):
    document = {"format": 1, "devices": [], "targets": [], "checks": checks, **more}
    return clport.write(name, json.dumps(document).encode())


def every_status():
    return [
        check("pass", "pass.cl"),
        check("pass", "warned.cl", findings=[finding("m-pi", "warning", "M_PI is a double", "warned.cl")]),
        check("pass", "known.cl", findings=[finding(file="known.cl", baselined=True)]),
        check("fail", "fail.cl", findings=[finding(file="fail.cl")]),
        check("xfail", "pitfall.cl", findings=[finding(file="pitfall.cl")]),
        check("skip", "skip.cl", reason="needs cl_khr_fp16"),
        check("error", "bare.cl", findings=[finding("needs-configuration", message="N is missing", file="bare.cl")]),
        check("crash", "crash.cl", "gpu", "build", reason="the driver was killed by SIGSEGV", log="last words"),
        check("timeout", "slow.case.toml", "gpu", "run", reason="no answer in 60 s"),
        check("error", "lost.case.toml", "gpu", "run", reason="no memory"),
    ]


def write_hostile_results(clport, name):
    place = {"file": HOSTILE, "line": 1, "column": 2}
    fault = finding(HOSTILE, message=HOSTILE, hint=HOSTILE, notes=[{**place, "message": HOSTILE}], **place)
    fault["fix"] = [{**place, "length": 1, "text": HOSTILE}]
    fault["race"] = [{**place, "actor": HOSTILE, "act": HOSTILE}] * 2
    fault["hazard"] = {"freedom": "order", "right": HOSTILE, "wrong": HOSTILE}
    side = {"kind": "host", "on": [HOSTILE], "size": 4, "fields": [{"path": HOSTILE, "type": HOSTILE, "size": 4}]}
    layout = {"name": HOSTILE, "verdict": "differs", "sides": [side], "suggestion": HOSTILE}
    return write_results(
        clport,
        name,
        check("fail", HOSTILE, HOSTILE, "layout", [fault], reason=HOSTILE, log=HOSTILE, layouts=[layout]),
        devices=[{"id": HOSTILE, "name": HOSTILE, "target": {"name": HOSTILE, "extensions": [HOSTILE]}}],
        absent_devices=[HOSTILE],
        driver_problems=[{"driver": HOSTILE, "cause": HOSTILE}],
        rules={HOSTILE: {"summary": HOSTILE, "help": HOSTILE}},
        sources={HOSTILE: {"1": HOSTILE}},
        version=HOSTILE,
    )


def layout_check():
    def side(kind, on, offset, size):
        fields = [
            {"path": "mass", "type": "float", "offset": 0, "size": 4},
            {"path": "position", "type": "float4", "offset": offset, "size": 16},
        ]
        return {"kind": kind, "on": on, "size": size, "alignment": offset, "fields": fields} | {
            "first_difference": "position"
        }

    sides = [side("target", ["cl1.2-min"], 16, 32), side("host", ["x86_64-windows"], 4, 20)]
    fault = finding("struct-layout", message="Body.position is at 16, and at 4 on the host", file="body.cl")
    layouts = [{"name": "Body", "verdict": "differs", "sides": sides}]
    return check("fail", "body.cl", stage="layout", findings=[fault], layouts=layouts)


def run_check(on, variant):
    output = {
        "name": "y",
        "type": "float",
        "count": 64,
        "wrong": 3,
        "tolerance": {"ulp": 2},
        "max_ulp": 900,
        "first": {"index": 7, "got": "nan", "expected": "1.5"},
        "histogram": [{"max_ulp": bound, "count": n} for bound, n in [(0, 40), (1, 15), (2, 6), (4, 1), (None, 2)]],
        "map": {"width": 8, "height": 8, "columns": 2, "rows": 2, "wrong": [0, 2, 0, 1]},
        "drift": [{"step": step, "error": error} for step, error in [(1, 0), (10, 1e-6), (20, 1e-5), (30, None)]],
    }
    phases = {"upload": {"wall": 0.001}, "kernel": {"wall": 0.004}, "download": {"wall": 0.002}}
    run = {"outputs": [output], "times": [{"transfer": way, **phases} for way in ("copy", "map")]}
    fault = finding("wrong-result", message="3 of 64 elements of y are wrong", file="heat.case.toml")
    return check("fail", "heat.case.toml", on, "run", [fault], variant=variant, run=run)
