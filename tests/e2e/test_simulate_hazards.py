"""What the simulator varies: a result that depends on one freedom is a warning that names it, at its line."""

from simulated import GROUPS, Kernel, gives, simulate_table, surprises


def hazard(body, says, case):
    return Kernel(body, "wrong-result", says, "warning", case)


def with_floats(values, expected, tolerance="ulp = 0"):
    return f"{GROUPS}args.f = {{ values = {values} }}\nexpect.z = {{ fill = {expected}, {tolerance} }}"


# The square of the first differs from the second only in bits that a float product drops.
NEAR_SQUARE = [1.000244140625, 1.00048828125]
TINY = [1e-20, 1e-19, 1e30, 1e-40]


def test_arithmetic(clport):
    table = {
        "needs_fusing": hazard(
            "z[i] = f[0] * f[0] - f[1]; // here", "only where .* are fused;", with_floats(NEAR_SQUARE, 2**-24)
        ),
        "fused_across_statements": hazard(
            "float square = f[0] * f[0];\nz[i] = square - f[1]; // here",
            "across statements",
            with_floats(NEAR_SQUARE, 0),
        ),
        "explicit_fma": Kernel("z[i] = fma(f[0], f[0], -f[1]);", case=with_floats(NEAR_SQUARE, 2**-24)),
        "exact_quotient": hazard(
            "float unused = f[i] / 3; z[i] = unused;\ny[i] = (float)(7 * i) / 7.0f; // here\nz[i] = f[i] / 5;",
            "only where division is correctly rounded; it is wrong where division is off by 2.5 ULP",
            gives("y", "x"),
        ),
        "exact_root_from_above": hazard("y[i] = ceil(sqrt(f[0] * 8)); // here", "sqrt", gives("y", "2")),
        "exact_root_from_below": hazard("y[i] = floor(sqrt(f[0] * 8)); // here", "sqrt", gives("y", "2")),
        "special_values": Kernel(
            "y[i] = exp(f[0] * 0) + cos(f[0] * 0) + pow(f[0] * 2, f[i]) + log(f[0] * 2);", case=gives("y", "3")
        ),
        "at_the_bound": Kernel("z[i] = sin(f[i]);", case=gives("z", "np.sin(f)", "ulp = 4")),
        "below_the_bound": hazard("z[i] = sin(f[i]); // here", "off by 4 ULP", gives("z", "np.sin(f)", "ulp = 2")),
        "one_function_at_a_time": Kernel(
            "z[i] = exp(f[i]) * cosh(f[i]);", case=gives("z", "np.exp(f) * np.cosh(f)", "ulp = 10")
        ),
        "native": hazard("z[i] = native_exp(f[i]); // here", "no bound", gives("z", "np.exp(f)", "rel = 1e-5")),
        "native_with_room": Kernel("z[i] = native_exp(f[i]);", case=gives("z", "np.exp(f)", "rel = 1e-3")),
        "denormal_result": hazard(
            "float p = f[0] * f[1]; // here\nz[i] = p * f[2];", "denormal float", with_floats(TINY, 1e-9, "rel = 1e-4")
        ),
        "denormal_converted": hazard(
            "double d = f[3]; // here\nz[i] = d * 1e40;", "denormal", with_floats(TINY, 1, "rel = 1e-4")
        ),
        "denormal_moved": Kernel("z[i] = as_int(f[3]) != 0;", case=with_floats(TINY, 1)),
    }
    assert surprises(clport, table) == {}


def test_relaxed_math_has_its_own_bounds(clport):
    table = {
        "coarse": hazard("z[i] = tanh(f[i]); // here", "8192 ULP", gives("z", "np.tanh(f)", "ulp = 100")),
        "logarithm_near_one": hazard("z[i] = log(f[i]); // here", "log is off", gives("z", "np.log(f)", "ulp = 3")),
        "logarithm_beyond_two": Kernel("z[i] = log(f[i] + 2);", case=gives("z", "np.log(f + 2)", "ulp = 3")),
    }
    assert surprises(clport, table, "--options=-cl-fast-relaxed-math") == {}


def test_schedules(clport):
    table = {
        "order_of_tickets": hazard("y[i] = atomic_inc(t); // here", "rising order", gives("y", "x")),
        "any_order": Kernel("y[i] = atomic_inc(t);", case=gives("y", "x", "unordered = true")),
        "waits_for_an_earlier_group": hazard(
            "if (l == 0) { while (atomic_or(t, 0) < g); atomic_inc(t); } // here",
            "had not after",
            GROUPS + "only_runs = true",
        ),
        "any_group_size": Kernel("y[i] = g * get_local_size(0) + l;", case=gives("y", "x", groups="")),
        "order_of_a_sum": hazard(
            "z[i] = work_group_reduce_add(l == 0 ? 0x1p24f : 1.0f); // here",
            "rising order",
            gives("z", "2**24", "ulp = 0"),
        ),
        "room_for_few_sub_groups": Kernel(
            "int p[2] = {0}; y[i] = p[get_sub_group_id()]; // here",
            "out-of-bounds",
            "a sub-group has 1 work-item",
            "warning",
        ),
        "needs_small_sub_groups": Kernel(
            "int p[4] = {0}; y[i] = p[get_sub_group_local_id()]; // here",
            "out-of-bounds",
            "a sub-group has 32",
            "warning",
        ),
        "sub_group_size": hazard("y[i] = sub_group_reduce_add(1); // here", "a sub-group has 4", gives("y", "8")),
    }
    assert surprises(clport, table) == {}


def test_an_open_group_size_is_varied(clport):
    (check,) = simulate_table(clport, {"k": Kernel("y[i] = l;", case=gives("y", "x", groups=""))}).values()
    (finding,) = check["findings"]
    assert "right only where the driver chooses groups of 16" in finding["message"]
    assert check["status"] == "pass"


def test_a_result_that_an_overflow_decides_is_a_warning(clport):
    (check,) = simulate_table(
        clport, {"k": Kernel("y[i] = (long)(x[4] * (1 << 30)) >> 32;", case=gives("y", "1"))}
    ).values()
    assert [(f["rule"], f["severity"]) for f in check["findings"]] == [
        ("signed-overflow", "warning"),
        ("wrong-result", "warning"),
    ]


def test_a_result_that_no_device_gives_is_an_error(clport):
    table = {
        "wrong": Kernel("z[i] = sin(f[i]) * 2 + 1;", case=gives("z", "np.sin(f)")),
        "unwritten": Kernel("if (i) z[i] = NAN;", case=GROUPS + "args.z = { count = 16 }\nexpect.z = { fill = nan }"),
    }
    for check in simulate_table(clport, table).values():
        assert (check["status"], [f["rule"] for f in check["findings"]]) == ("fail", ["wrong-result"])


def test_what_a_target_or_the_source_rules_out_is_not_varied(clport):
    clport.write(
        "t.toml", 'extends = "cl3.0-max"\nsource = "a test"\nflushes_denormals = []\nsub_group_sizes = [8, 16]'
    )
    table = {
        "denormal": Kernel("z[i] = f[0] * f[1] * f[2];", case=with_floats(TINY, 1e-9, "rel = 1e-4")),
        "sub_group": Kernel("y[i] = sub_group_reduce_add(1);", case=gives("y", "8")),
        "unfused": Kernel(
            "float p = f[0] * f[0]; z[i] = p - f[1] + (f[0] * f[0] - f[1]);", case=with_floats(NEAR_SQUARE, 0)
        ),
        "division": Kernel(
            "y[i] = (float)(7 * i) / 7.0f;",
            case=gives("y", "x") + '\noptions = "-cl-fp32-correctly-rounded-divide-sqrt"',
        ),
    }
    assert surprises(clport, table, target="t.toml", start="#pragma OPENCL FP_CONTRACT OFF") == {}


def test_a_reference_kernel_runs_on_the_same_device(clport):
    table = {
        "plain": Kernel("z[i] = native_sin(f[i]);"),
        "same": Kernel("z[15 - i] = native_sin(f[15 - i]);", case=GROUPS + 'expect.z = { kernel = "plain", ulp = 0 }'),
        "precise": hazard(
            "z[i] = sin(f[i]); // here", "sin is off", GROUPS + 'expect.z = { kernel = "plain", ulp = 0 }'
        ),
    }
    assert surprises(clport, table) == {}
