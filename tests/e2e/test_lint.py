"""What lint does besides its rules."""


def test_a_vendors_unknown_builtin_leaves_the_program_unchecked_on_that_vendor(clport):
    clport.write("k.cl", "kernel void k(global int *x) { x[0] = qcom_not_yet_known(x[0]); }")
    outcome = clport("lint", "k.cl", "--target", "adreno-650", "--target", "cl1.2-min")
    assert outcome.check(on="adreno-650")["status"] == "skip"
    assert "qcom_not_yet_known" in outcome.check(on="adreno-650")["reason"]
    assert outcome.rules(on="cl1.2-min") == {"vendor-builtin"}


def test_only_known_flags_reach_clang(clport):
    clport.write("k.cl", "kernel void k(global float *x) { x[0] *= 0.5; }")
    flags = "-cl-nv-verbose -w -Werror -include missing.h -dependency-file written.d -MT k"
    outcome = clport("lint", "k.cl", f"--options={flags}")
    assert outcome.rules() == {"double-literal"}
    assert not (clport.folder / "written.d").exists()


def test_macros_that_expand_without_end_are_refused(clport):
    doublings = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))
    clport.write("k.cl", f"#define A0 1,\n{doublings}constant int table[] = {{A40}};")
    outcome = clport("lint", "k.cl", "--target", "cl1.2-min")
    assert outcome.status == 1
    assert "expands macros more than" in outcome.check()["reason"]


def test_a_header_in_a_new_folder_earlier_on_the_path_is_noticed(clport):
    clport.write("k.cl", '#include "sub/gain.h"\nkernel void k(global float *x) { x[0] *= GAIN; }')
    clport.write("late/sub/gain.h", "#define GAIN 0.5f")
    (clport.folder / "early").mkdir()
    arguments = ("lint", "k.cl", "-I", "early", "-I", "late")
    assert clport(*arguments).status == 0
    clport.write("early/sub/gain.h", "#define GAIN 0.5")
    assert clport(*arguments).places("double-literal") == [("early/sub/gain.h", 1, 14)]
