"""Random kernels that have no undefined behaviour, so that every device must give the same integers for them."""

import random

WIDTHS = ("", "2", "3", "4", "8", "16")
SIGNED = ("char", "short", "int", "long")
INTEGERS = (*SIGNED, *("u" + name for name in SIGNED))
ROUNDINGS = ("", "_rte", "_rtz", "_rtp", "_rtn")
# With the specification's bound in ULP, which the driver may use up.
INEXACT = {"sin": 4, "cos": 4, "exp": 3, "log": 3, "sqrt": 3, "atan": 5, "tanh": 5, "cbrt": 2, "log1p": 2, "sinpi": 4}
WORK_ITEMS = 32
RESULTS = 16

PRELUDE = """#pragma OPENCL FP_CONTRACT OFF
typedef struct { uchar tag; ulong items[4]; short3 lanes; } Box;
Box stirred(Box box, ulong by) { box.items[by & 3] ^= by + box.tag++; box.lanes = box.lanes.zxy; return box; }
"""


def lanes_of(width):
    return int(width or 1)


def unsigned(name):
    return name if name.startswith("u") else "u" + name


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def leaf(self, name, width):
        if self.variables and self.random.random() < 0.6:
            variable, own, own_width = self.random.choice(self.variables)
            if not own_width:
                return f"(({name}{width})({name}){variable})"
            lanes = "".join(f"{self.random.randrange(lanes_of(own_width)):x}" for _ in range(lanes_of(width)))
            return f"convert_{name}{width}({variable}.s{lanes})"
        edge = self.pick("0", "1", "-1", "0x80", "0x7fff", "0x80000000u", "0x8000000000000000ul")
        items = [self.pick(edge, *[f"x[(i + {self.random.randrange(64)}) % 64]"] * 3) for _ in range(lanes_of(width))]
        return f"(({name}{width})({', '.join(f'({name}){item}' for item in items)}))"

    def real(self, width, depth):
        """Only what is exactly rounded, on numbers that stay far from overflow."""
        if depth == 0:
            return f"(convert_float{width}{self.pick(*ROUNDINGS)}({self.leaf('int', width)}) * 0x1p-24f)"
        a, b, c = (self.real(width, self.random.randrange(depth)) for _ in range(3))
        return self.pick(
            f"({a} {self.pick('+', '-', '*')} {b})",
            f"fma({a}, {b}, {c})",
            f"{self.pick('floor', 'ceil', 'trunc', 'rint', 'round', 'fabs', '-')}({a})",
            f"{self.pick('fmin', 'fmax', 'fdim', 'maxmag', 'step')}({a}, {b})",
            f"({a} {self.pick('<', '>=', '!=')} {b} ? {a} : {c})",
        )

    def integer(self, name, width, depth):
        if depth == 0:
            return self.leaf(name, width)
        whole, wrapping = name + width, unsigned(name) + width
        a, b, c = (self.integer(name, width, self.random.randrange(depth)) for _ in range(3))
        # A scalar that is narrower than an int would be promoted to one, which can overflow.
        wide = "" if width else "(ulong)"
        other = self.pick(*INTEGERS)
        choices = (
            lambda: f"as_{whole}(({wrapping})({wide}as_{wrapping}({a}) {self.pick('+', '-', '*')} as_{wrapping}({b})))",
            lambda: f"({whole})({a} {self.pick('&', '|', '^', '>>')} {b})",
            lambda: f"as_{whole}(({wrapping})({wide}as_{wrapping}({a}) << as_{wrapping}({b})))",
            lambda: f"({whole})({a} {self.pick('/', '%')} ({whole})(({b} & ({whole})63) + ({whole})1))",
            lambda: f"convert_{whole}({a} {self.pick('<', '<=', '>', '==', '&&', '||')} {b})",
            lambda: f"({whole})({a} < {b} ? {b} : {c})",
            lambda: f"{self.pick('add_sat', 'sub_sat', 'hadd', 'rhadd', 'min', 'max', 'mul_hi', 'rotate')}({a}, {b})",
            lambda: f"{self.pick('mad_sat', 'bitselect', 'select')}({a}, {b}, {c})",
            lambda: f"({whole}){self.pick('clz', 'popcount', '~')}({a})",
            lambda: f"convert_{whole}{self.pick('', '_sat')}({self.integer(other, width, depth - 1)})",
            lambda: f"convert_{whole}_sat{self.pick(*ROUNDINGS)}({self.real(width, min(depth, 2))})",
        )
        return f"({self.pick(*choices)()})"

    def statement(self, depth):
        variable, name, width = self.random.choice(self.variables)
        word = self.integer("ulong", "", 2)
        kind = self.random.randrange(8 if depth else 4)
        if kind == 0:
            return f"{variable} = {self.integer(name, width, 3)};"
        if kind == 1:
            lane = f".s{self.random.randrange(lanes_of(width)):x}" if width else ""
            return f"{variable}{lane} ^= {self.integer(name, '', 2)};"
        if kind == 2:
            return f"box = stirred(box, {word}); sum = sum * 31 + box.items[sum & 3] + box.lanes.y;"
        if kind == 3:
            return f"((uchar*)box.items)[sum & 31] = {word};"
        first, second = self.statement(depth - 1), self.statement(depth - 1)
        counter = f"n{depth}"
        return (
            f"if ({word} & 4) {{ {first} }} else {{ {second} }}",
            f"for (uint {counter} = {word} & 3; {counter} < 5; ++{counter}) "
            f"{{ {first} if (sum & 8) continue; {second} }}",
            f"switch ({word} & 3) {{ case 0: {first} case 2: {second} break; default: sum ^= 5; }}",
            f"{{ int {counter} = 0; do {{ {first} if (sum & 16) break; {second} }} while (++{counter} < 3); }}",
        )[kind - 4]

    def kernel(self, name):
        lines = [
            f"kernel void {name}(global const ulong* x, global ulong* y, global float* z) {{",
            f"size_t i = get_global_id(0); local ulong shared[{WORK_ITEMS}]; ulong sum = x[i];",
            "Box box = {1, {x[0], x[1], 2, 3}, (short3)(4, 5, 6)};",
        ]
        for number in range(RESULTS - 2):
            kind, width = self.pick(*INTEGERS), self.pick(*WIDTHS)
            lines.append(f"{kind}{width} v{number} = {self.integer(kind, width, 2)};")
            self.variables.append((f"v{number}", kind, width))
        lines += [self.statement(2) for _ in range(6)]
        lines.append(f"shared[i] = sum; barrier(CLK_LOCAL_MEM_FENCE); y += i * {RESULTS};")
        for number, (variable, _, width) in enumerate(self.variables):
            lanes = [f"{variable}.s{lane:x}" for lane in range(lanes_of(width))] if width else [variable]
            lines.append(
                f"y[{number}] = " + " + ".join(f"{lane} * {2 * n + 1}ul" for n, lane in enumerate(lanes)) + ";"
            )
        lines.append(f"y[{RESULTS - 2}] = shared[(i + 5) % {WORK_ITEMS}];")
        lines.append(f"y[{RESULTS - 1}] = as_uint({self.real('', 3)} + 0.0f);")
        lines.append(f"z[i] = {self.pick(*INEXACT)}(fmin(fabs({self.real('', 1)}), 50.0f) + 0.125f);")
        return "\n".join(lines) + "\n}\n"


def random_program(seeds):
    """The source of one kernel `kSEED` for each seed."""
    return PRELUDE + "".join(Writer(seed).kernel(f"k{seed}") for seed in seeds)


def random_cases(seeds, expected=None):
    """A case file for that source. `expected` gives the folder of a seed's outputs, once a driver has saved them."""
    text = f"""source = "random.cl"
global = [{WORK_ITEMS}]
local = [{WORK_ITEMS}]
args.x = {{ count = 64, random = [0, "0xffffffffffffffff"] }}
args.y = {{ count = {WORK_ITEMS * RESULTS} }}
args.z = {{ count = {WORK_ITEMS} }}
"""
    for seed in seeds:
        text += f'[[case]]\nname = "k{seed}"\nkernel = "k{seed}"\nseed = {seed}\n'
        if expected is None:
            text += "only_runs = true\n"
        else:
            text += f'expect.y = {{ file = "{expected(seed)}/y.npy" }}\n'
            text += f'expect.z = {{ file = "{expected(seed)}/z.npy", ulp = {2 * max(INEXACT.values()) + 1} }}\n'
    return text
