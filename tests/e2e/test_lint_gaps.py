"""What stops a lint rule early is said in its check, and nothing is said where it got through."""

import pytest

START = "kernel void k(global float *y, int n) {\nlocal float t[256]; int l = get_local_id(0); t[l] = y[l];\n"
STEP = "barrier(CLK_LOCAL_MEM_FENCE); float v = t[255 - l]; barrier(CLK_LOCAL_MEM_FENCE); t[l] += v;"

STOPS = {
    "limit of steps": f"for (int j = 0; j != 5000; j++) {{ {STEP} }}",
    "only 600 iterations": "for (int j = 0; j != 5000; j++) barrier(CLK_LOCAL_MEM_FENCE);",
    "middle of a long loop": f"for (int j = 0; j < 5000; j++) {{ {STEP} if (j == 4000) y[l] = t[0]; }}",
    "inline assembly": '__asm__("bar.sync 0;");',
    "taken for a barrier": "wait_for_all(); y[l] = t[255 - l];",
    "suits the kernel's local arrays": "barrier(CLK_LOCAL_MEM_FENCE); y[l] = t[n + 256];",
    "on line 3": "y[l] = t[l].x;",
    "out of k": "y[l] = (t[l];",
}


def gaps_of(clport, body):
    clport.write("k.cl", f"{START}{body}\n}}\n")
    outcome = clport("lint", "--target", "cl1.2-min", "k.cl")
    return outcome.check().get("gaps", []), outcome.out


@pytest.mark.parametrize("reason", STOPS)
def test_a_rule_that_stops_early_says_why(clport, reason):
    gaps, out = gaps_of(clport, STOPS[reason])
    assert [gap for gap in gaps if reason in gap]
    assert not out.endswith("\nPassed\n")


@pytest.mark.parametrize("body", [f"for (int j = 0; j < 5000; j++) {{ {STEP} }}", "y[l] = unknown(y[l]);"])
def test_a_rule_that_gets_through_says_nothing(clport, body):
    assert gaps_of(clport, body)[0] == []


def test_a_silenced_race_shows_the_next_of_its_barrier_interval(clport):
    clport.write("k.cl", f"{START}y[l] = t[255 - l];\ny[l] += t[l ^ 1];\n}}\n")
    assert [line for _, line, _ in clport("lint", "k.cl").places("data-race")] == [3]
    clport.write("k.cl", f"{START}y[l] = t[255 - l]; // clport: ignore data-race\ny[l] += t[l ^ 1];\n}}\n")
    outcome = clport("lint", "k.cl")
    assert outcome.status == 1
    assert 4 in [line for _, line, _ in outcome.places("data-race")]
