"""NumPy expressions."""

import ast
import difflib
import io
import keyword
import os
import tokenize
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Json, Mistake, Variables, variable_called
from .results import lane_count, lanes, result_file, save

# Elements that are evaluated at once, where the expression allows it.
PART = 1 << 18
# Only some versions of NumPy give its functions types.
NPY_FORMAT: Any = np.lib.format


def is_elementwise(node: ast.AST) -> bool:
    """Whether each element of the result depends only on the same element of each array."""
    match node:
        case ast.Name() | ast.Constant() | ast.Attribute(value=ast.Name(id="np")):
            return True
        case ast.BinOp(left, operator, right):
            return not isinstance(operator, ast.MatMult) and is_elementwise(left) and is_elementwise(right)
        case ast.UnaryOp(operand=operand):
            return is_elementwise(operand)
        case ast.Compare(left=left, comparators=[right]):
            return is_elementwise(left) and is_elementwise(right)
        case ast.Call(func=ast.Attribute(value=ast.Name(id="np"), attr=name), args=arguments, keywords=[]):
            function = getattr(np, name, None)
            is_plain = isinstance(function, np.ufunc) and function.signature is None
            return (is_plain or (name in ("where", "clip") and len(arguments) == 3)) and all(
                map(is_elementwise, arguments)
            )
    return False


def parse(text: str, variables: Variables) -> ast.Expression:
    """A keyword that stands where only a value can, and that names a variable, is that variable."""
    source = f"({text.strip()}\n)"
    try:
        tree = ast.parse(source, "<numpy>", "eval")
    except SyntaxError:
        if not any(map(keyword.iskeyword, variables)):
            raise
        words: list[str] = []
        follows_value = False
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            is_keyword = keyword.iskeyword(token.string) and token.string not in ("True", "False", "None")
            is_variable = is_keyword and token.string in variables and not follows_value
            words.append(token.string + "_" if is_variable else token.string)
            is_atom = token.type in (tokenize.NAME, tokenize.NUMBER, tokenize.STRING) and not is_keyword
            if token.string.strip() and not (follows_value and token.string == "not"):
                follows_value = is_variable or is_atom or token.string in (")", "]", "}")
        tree = ast.parse(" ".join(words), "<numpy>", "eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = variable_called(node.id, variables)
    return tree


class Expression:
    def __init__(self, text: str, variables: Variables) -> None:
        self.tree = parse(text, variables)
        self.code = compile(self.tree, "<numpy>", "eval")
        self.variables = variables
        self.names = {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name) and node.id in variables}
        roles = variables.request["variables"]
        self.buffers = {
            name: index
            for name, index in variables.indices.items()
            if name in self.names and roles[index]["role"] == "buffer"
        }

    def evaluate(self, step: int, part: slice = slice(None)) -> Any:
        self.variables.set_step(step)
        scope = {name: self.variables[name] for name in self.names - self.buffers.keys()}
        scope |= {name: self.variables.value(index, part) for name, index in self.buffers.items()}
        try:
            return eval(self.code, {"np": np, **scope})
        except NameError as error:
            nearest = difflib.get_close_matches(str(error.name), list(self.variables), 1)
            raise Mistake(f"{error}; did you mean '{nearest[0]}'?" if nearest else str(error)) from error

    def can_be_split(self, output: Json) -> bool:
        """Whether it can be evaluated in parts, which spares a wide copy of each large input."""
        described = [self.variables.request["variables"][index] for index in self.buffers.values()]
        return (
            output["total"] > PART
            and bool(described)
            and is_elementwise(self.tree.body)
            and all(
                not variable["image_size"]
                and variable["size"] // variable["type"]["size"] == output["total"]
                and variable["type"]["components"] == output["type"]["components"] > 0
                for variable in described
            )
        )


def save_in_parts(expression: Expression, step: int, output: Json, file: Path) -> None:
    total = output["total"]
    with file.open("wb") as stream:
        for start in range(0, total, PART):
            value = expression.evaluate(step, slice(start, start + PART))
            part = lanes(value, output["type"], [min(PART, total - start)])
            if start == 0:
                header = {
                    "descr": part.dtype.str,
                    "fortran_order": False,
                    "shape": (total * lane_count(output["type"]),),
                }
                NPY_FORMAT.write_array_header_1_0(stream, header)
            stream.write(part.tobytes())


def run_numpy(request: Json, descriptors: list[int]) -> list[int]:
    os.chdir(Path(request["case_file"]).parent)
    expression = Expression(request["expression"], Variables(request, descriptors[0]))
    with np.errstate(all="ignore"):
        if not all(map(expression.can_be_split, request["outputs"])):
            return save(request, map(expression.evaluate, request["steps"]))
        for index, output in enumerate(request["outputs"]):
            for step in request["steps"]:
                save_in_parts(expression, step, output, result_file(request, index, step))
    return [0] * len(request["outputs"])
