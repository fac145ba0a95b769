"""What the simulator watches: each kind of fault, beside the correct code that looks most like it."""

from simulated import GROUPS, Kernel, gives, surprises

RACE = "data-race"
ONE_GROUP = "local = [16]\nonly_runs = true"
HAND_OFF = """
    if (l == 0) {{
        z[g] = g;
        {fence}
        if (atomic_inc(t) == 1) {{
            y[0] = z[0] + z[1]; // here
            t[0] = 0;
        }}
    }}"""
RELEASE = """
    volatile global atomic_int* flag = (volatile global atomic_int*)t;
    if (l == 0) {{
        z[g] = g;
        if (atomic_fetch_add_explicit(flag, 1, memory_order_{order}, memory_scope_device) == 1)
            y[0] = z[0] + z[1]; // here
    }}"""
FLAGS = """
    global atomic_int* flags = (global atomic_int*)t;
    if (i == 0) {{ y[0] = 1; atomic_store(flags, 1); }}
    if ({}) atomic_store(flags + 1, 1);
    if (i == 8 && atomic_load(flags + 1)) z[0] = y[0]; // here"""
SWAP = "local int s[8]; s[l] = i;\n{}\ny[i] = s[l ^ x[1]]; // here"
COPY = "local int s[8]; event_t e = async_work_group_copy(s, x + 8 * g, 8, 0);\n{}\ny[i] = s[7 - l]; // here"
SUB_GROUP_SWAP = """
    local int s[8]; s[l] = i;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    y[i] = s[{}]; // here"""


def own_pixel(between, *finding):
    return Kernel(
        f"int2 at = (int2)(i, 0); write_imagef(p, at, read_imagef(p, at) + 1); {between}\n"
        "z[i] = read_imagef(p, at).x; // here",
        *finding,
        case=GROUPS + "only_runs = true\nargs.p = { image = { size = [16, 1] }, fill = 1 }",
        parameters=", read_write image2d_t p",
    )


def test_races(clport):
    table = {
        "no_barrier": Kernel(SWAP.format(""), RACE, r"work-item 0 reads s\[1\], work-item 1 writes it"),
        "barrier_between": Kernel(SWAP.format("barrier(CLK_LOCAL_MEM_FENCE);"), case=gives("y", "x ^ 1")),
        "other_fence": Kernel(SWAP.format("barrier(CLK_GLOBAL_MEM_FENCE);"), RACE, "fences local memory"),
        "only_fence": Kernel(SWAP.format("mem_fence(CLK_LOCAL_MEM_FENCE);"), RACE),
        "across_groups": Kernel(
            "y[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE);\nz[i] = y[15 - i]; // here", RACE, "nothing orders their groups"
        ),
        "read_then_write": Kernel("int v = y[i ^ 1]; barrier(CLK_LOCAL_MEM_FENCE); y[i] = v + 1;"),
        "one_value": Kernel("y[0] = 7; z[i] = y[0];"),
        "one_value_often": Kernel("for (int k = 0; k < 2; ++k) { y[0] = 7; z[i] = y[0]; }"),
        "one_value_then_another": Kernel("y[0] = 7; if (i == 15)\ny[0] = 8; // here", RACE, "work-item 0 writes"),
        "fence_then_barrier": Kernel(
            "y[i] = i; mem_fence(CLK_GLOBAL_MEM_FENCE); barrier(CLK_LOCAL_MEM_FENCE); z[i] = y[i ^ 1];"
        ),
        "two_values": Kernel("y[0] = i; // here", RACE, "work-item 1 writes y.0., work-item 0 writes it"),
        "own_bytes": Kernel("((global char*)y)[i] = i;"),
        "own_lanes": Kernel("global int2* p = (global int2*)y + i / 2; if (i & 1) p->y = i; else p->x = i;"),
        "atomics_alone": Kernel("atomic_add(t, i);", case=gives("t", "(x == 0) * 120")),
        "reset_beside_atomics": Kernel("if (i == 0) t[0] = 0;\natomic_inc(t); // here", RACE),
        "read_beside_atomics": Kernel("atomic_inc(t);\nif (i == 15) y[0] = t[0]; // here", RACE),
        "guess_and_swap": Kernel("int old; do old = *t; while (atomic_cmpxchg(t, old, old + 2) != old);"),
        "fenced_hand_off": Kernel(HAND_OFF.format(fence="mem_fence(CLK_GLOBAL_MEM_FENCE);")),
        "bare_hand_off": Kernel(HAND_OFF.format(fence=""), RACE),
        "released": Kernel(RELEASE.format(order="acq_rel")),
        "relaxed": Kernel(RELEASE.format(order="relaxed"), RACE),
        "not_acquired": Kernel(RELEASE.format(order="release"), RACE),
        "other_flag": Kernel(FLAGS.format("i == 1"), RACE),
        "relayed": Kernel(FLAGS.format("i == 1 && atomic_load(flags)")),
        "narrow_scope": Kernel(
            "atomic_fetch_add_explicit((global atomic_int*)y, 1, "
            "memory_order_relaxed, memory_scope_work_group); // here",
            RACE,
            "scope",
        ),
        "lock": Kernel(
            """
            volatile global atomic_flag* held = (volatile global atomic_flag*)t;
            while (atomic_flag_test_and_set(held));
            y[0] += i;
            atomic_flag_clear(held);""",
            case=gives("y", "(x == 0) * 120"),
        ),
        "waits_for_a_later_item": Kernel(
            "if (l == 7) atomic_xchg(t + g, 5); else while (t[g] == 0); y[i] = 1;", case=gives("y", "1")
        ),
        "within_sub_group": Kernel(SUB_GROUP_SWAP.format("l - get_sub_group_local_id()")),
        "beyond_sub_group": Kernel(SUB_GROUP_SWAP.format("x[0]"), RACE, "a sub-group has 4"),
        "copy_awaited": Kernel(COPY.format("wait_group_events(1, &e);"), case=gives("y", "x ^ 7")),
        "copy_not_awaited": Kernel(
            COPY.format("barrier(CLK_LOCAL_MEM_FENCE);") + "\nwait_group_events(1, &e);", RACE, "waited for the copy"
        ),
        "copy_left_behind": Kernel(
            "local int s[8]; event_t e = async_work_group_copy(s, x, 8, 0); // here\n"
            "if (x[g]) wait_group_events(1, &e);",
            "unwaited-copy",
            "group 0 ends",
        ),
        "own_pixel": own_pixel("", RACE, "no fence with CLK_IMAGE_MEM_FENCE"),
        "own_pixel_fenced": own_pixel(
            "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);"
        ),
        "own_pixel_after_barrier": own_pixel("work_group_barrier(CLK_IMAGE_MEM_FENCE);"),
    }
    assert surprises(clport, table) == {}


def test_divergence(clport):
    rule = "divergent-barrier"
    table = {
        "by_data": Kernel("if (x[i] > 2)\nbarrier(CLK_LOCAL_MEM_FENCE); // here", rule, "work-item 0 has finished"),
        "other_iteration": Kernel(
            "for (int k = 0; k < 2; ++k) if (k == (x[i] & 1)) barrier(CLK_LOCAL_MEM_FENCE); // here", rule, "iteration"
        ),
        "copy_in_other_iteration": Kernel(
            "local int s[8]; event_t e; for (int k = 0; k < 2; ++k)\n"
            "if (k == (x[i] & 1)) e = async_work_group_copy(s, x, 8, 0); // here\nwait_group_events(1, &e);",
            rule,
            "iteration",
        ),
        "uneven_loop_beside": Kernel(
            "for (int k = 0; k < 2; ++k) { for (int n = 0; n < i; ++n) y[i]++; barrier(CLK_LOCAL_MEM_FENCE); }"
        ),
        "by_group": Kernel("if (x[g] > 0) barrier(CLK_LOCAL_MEM_FENCE);"),
        "two_calls": Kernel(
            "if (x[i] & 1) meet(); else meet(); // here",
            rule,
            "at another call",
            helpers="void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }",
        ),
        "reduction": Kernel("if (x[i] & 1) y[i] = sub_group_reduce_add(i); // here", rule),
        "partial_reduction": Kernel("if (x[i] & 1) y[i] = sub_group_non_uniform_reduce_add(i);"),
        "other_copies": Kernel(
            "local int s[8]; event_t e = async_work_group_copy(s, x, x[l], 0); // here\nwait_group_events(1, &e);",
            rule,
            "argument 3",
        ),
    }
    assert surprises(clport, table) == {}


def test_bounds_and_alignment(clport):
    rule = "out-of-bounds"
    holder = "typedef struct {{ int items[4]; int after; }} {};"
    image = ", read_only image2d_t picture"
    picture = GROUPS + "only_runs = true\nargs.picture = { image = { size = [16, 1] }, fill = 1 }"
    table = {
        "past_buffer": Kernel("y[i] = x[i + 1]; // here", rule, r"work-item 15 reads x\[16\], past the end of 'x'"),
        "before_buffer": Kernel("y[i - 1] = 1; // here", rule, r"writes y\[-1\], before the start"),
        "far_away": Kernel("y[x[1] * 0x7000000000L] = 1; // here", rule, "past the end of 'y'"),
        "wild": Kernel("*(global int*)(size_t)(x[4] << 20) = 1; // here", rule, "wild pointer"),
        "null": Kernel("y[i] = *(global int*)(size_t)x[0]; // here", rule, "null pointer"),
        "pointer_goes_and_returns": Kernel("global int* p = y - 100; p[100 + i] = i;", case=gives("y", "x")),
        "through_an_integer": Kernel("*(global int*)((size_t)y + 4 * i) = i;", case=gives("y", "x")),
        "past_local": Kernel("local int s[4]; s[x[l]] = 1; // here", rule, "'s', which has 4 elements"),
        "past_private": Kernel("int p[4] = {0}; y[i] = p[x[i]]; // here", rule, r"p\[4\]"),
        "past_constant": Kernel("y[i] = table[x[i]]; // here", rule, "'table'", helpers="constant int table[2] = {1};"),
        "past_member": Kernel(
            "A a = {0}; y[i] = a.items[x[i] % 5]; // here", rule, r"items\[4\]", helpers=holder.format("A")
        ),
        "member_in_helper": Kernel(
            "B b = {0}; y[i] = at(b.items, x[i] % 5);",
            rule,
            "called from here",
            helpers=holder.format("B") + "\nint at(int* p, int k) { return p[k]; } // here",
        ),
        "last_vector": Kernel("y[i] = vload4(0, x + i).x; // here", rule),
        "three_lanes": Kernel("y[i] = vload3(0, x + 13).z;", case=gives("y", "15")),
        "no_sampler": Kernel(
            "z[i] = read_imagef(picture, (int2)(i + 1, 0)).x; // here",
            rule,
            r"\(16, 0\)",
            case=picture,
            parameters=image,
        ),
        "odd_address": Kernel(
            "y[i] = *(global int*)((global char*)x + x[i]); // here", "misaligned-cast", "byte 1 of 'x'"
        ),
        "even_address": Kernel("y[i] = ((global int4*)x)[i / 4].x;"),
        "const_input": Kernel("((global int*)x)[i] = 3; // here", "const-input-changed"),
    }
    assert surprises(clport, table) == {}


def test_unset_values(clport):
    rule = "uninitialised"
    unset = "int v; if (x[i] < 15) v = 1;\n"
    table = {
        "to_output": Kernel(
            unset + "y[i] = v * 0 + 1; // here", rule, r"'v' reaches the output y\[15\], in work-item 15"
        ),
        "to_branch": Kernel(unset + "if (v) y[i] = 1; // here", rule, "decides a branch"),
        "to_address": Kernel(unset + "y[i] = x[v]; // here", rule, "in an address"),
        "to_select": Kernel(unset + "y[i] = select(1, 2, v > 0); // here", rule),
        "not_selected": Kernel(unset + "y[i] = select(1, v, x[i] < 15);"),
        "only_copied": Kernel(unset + "int p[2] = {v, 1}; t[i] = p[0]; y[i] = p[1];", case=gives("y", "1")),
        "overwritten": Kernel(unset + "y[i] = v; y[i] = 1;"),
        "each_iteration": Kernel(
            "for (int k = 0; k < 2; ++k) { int v; if (k == x[0]) v = 1;\ny[i] = v; } // here", rule
        ),
        "one_lane": Kernel("int4 v; v.xyz = (int3)(1); y[i] = v.x + v.z;"),
        "one_bit": Kernel("int p[1]; p[x[0]] = p[x[0]] & ~1 | 2; y[i] = p[0] & 3;", case=gives("y", "2")),
        "other_group": Kernel(
            "local int s[8]; if (x[g] == 0) s[l] = 1; barrier(CLK_LOCAL_MEM_FENCE);\ny[i] = s[l]; // here", rule, "'s'"
        ),
        "padding": Kernel(
            "Padded p; p.a = 1; p.b = 2; out[i] = p;",
            helpers="typedef struct { char a; int b; } Padded;",
            parameters=", global Padded* out",
            case=GROUPS + "args.out = { count = 16 }\nexpect.out = { fill = { a = 1, b = 2 } }",
        ),
        "adds_to_output": Kernel(
            "y[i] += 1; // here", rule, "'y'", case=GROUPS + "args.y = { count = 16 }\nexpect.y = { fill = 1 }"
        ),
    }
    assert surprises(clport, table) == {}


def test_undefined_results(clport):
    rule = "undefined-result"
    overflow = {"finds": "signed-overflow", "severity": "warning"}
    table = {
        "by_zero": Kernel("int q = 7 / x[i]; // here\ny[i] = q;", rule, r"7 / 0 divides by zero.*output y\[0\]"),
        "by_zero_unused": Kernel("int q = 7 / x[i]; y[i] = x[i] == 0 ? 0 : q;"),
        "least_by_minus_one": Kernel("y[i] = INT_MIN % -x[1]; // here", rule),
        "too_large": Kernel("y[i] = f[i] * 1e9f; // here", "float-to-int-range", r"2500000000 to int"),
        "saturated": Kernel("y[i] = convert_int_sat(f[i] * 1e9f);"),
        "small_negative": Kernel("y[i] = (uint)(-f[0]);", case=gives("y", "0")),
        "wide_factor": Kernel("y[i] = mad24(x[i] << 20, 2, 1); // here", rule, "24 bits"),
        "negative_factor": Kernel("y[i] = mul24(-x[i], 2);", case=gives("y", "-2 * x")),
        "crossed_bounds": Kernel("z[i] = clamp(1.0f, f[i], 3.0f); // here", rule, "minimum above"),
        "extrapolated": Kernel("z[i] = mix(1.0f, 2.0f, f[i]); // here", rule, "weight", "warning"),
        "absent_lane": Kernel("y[i] = sub_group_shuffle_down(i, 1); // here", rule, "takes no part"),
        "long_shift": Kernel("y[i] = 1 << (x[i] + 32);", case=gives("y", "1 << x")),
        "sum": Kernel("y[i] = INT_MAX + x[i]; // here", says=r"2147483647 \+ 1 overflows int", **overflow),
        "vector_product": Kernel("y[i] = ((int2)(x[i]) * (1 << 30)).y; // here", **overflow),
        "unsigned_vector": Kernel("y[i] = ((uint2)(x[i]) * (1u << 30)).y;"),
        "overflow_unused": Kernel("int v = INT_MAX + x[i]; y[i] = x[i] == 0 ? v : 0;"),
    }
    assert surprises(clport, table) == {}
