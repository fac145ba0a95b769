"""Python functions: references, and checks that judge all outputs together."""

import contextlib
import inspect
import os
import sys
import traceback
import types
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Json, Mistake, Variables, variable_called
from .results import save

Function = Callable[..., Any]


@contextlib.contextmanager
def loaded(request: Json) -> Iterator[Function]:
    """The function, in a fresh module that can import its neighbours."""
    file = Path(request["file"])
    module = types.ModuleType("clport_user_reference")
    vars(module).update(np=np, __file__=str(file))
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(file.parent))
    os.chdir(file.parent)
    exec(compile(file.read_bytes(), str(file), "exec"), vars(module))
    function = getattr(module, request["function"], None)
    if not callable(function):
        raise Mistake(f"{file.name} has no function '{request['function']}'")
    with np.errstate(all="ignore"):
        yield function


def call(function: Function, offered: Mapping[str, Any], everything: Mapping[str, Any]) -> Any:
    """Picks arguments by name. `everything` is for a function that takes **kwargs."""
    positional = []
    named: Json = {}
    for name, parameter in inspect.signature(function).parameters.items():
        own = variable_called(name, offered)
        if parameter.kind is parameter.VAR_KEYWORD:
            named |= {key: everything[key] for key in everything if key not in named}
        elif own in offered and parameter.kind is parameter.POSITIONAL_ONLY:
            positional.append(offered[own])
        elif own in offered:
            named[name] = offered[own]
        elif parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL:
            raise Mistake(f"its parameter '{name}' is none of {', '.join(sorted(offered))}")
    return function(*positional, **named)


def results_at(function: Function, variables: Variables, steps: list[int]) -> Iterator[Any]:
    if not inspect.isgeneratorfunction(function):
        for step in steps:
            variables.set_step(step)
            yield call(function, variables, variables)
        return
    wanted = set(steps)
    for step, result in enumerate(call(function, variables, variables), 1):
        if step in wanted:
            yield result
        if step == steps[-1]:
            return
    raise Mistake(f"it yields fewer than {steps[-1]} times")


def run_python(request: Json, descriptors: list[int]) -> list[int]:
    with loaded(request) as function:
        return save(request, results_at(function, Variables(request, descriptors[0]), request["steps"]))


def run_check(request: Json, descriptors: list[int]) -> str | None:
    """The function's objection; None if it has none."""
    before = Variables(request, descriptors[0])
    after = Variables(request, descriptors[1], request["offsets_after"])
    offered: Mapping[str, Any] = ChainMap(after, {"inputs": before, "outputs": after})  # type: ignore[arg-type]
    with loaded(request) as function:
        try:
            verdict = call(function, offered, after)
        except AssertionError as error:
            return str(error).strip() or f"{traceback.extract_tb(error.__traceback__)[-1].line} fails"
    if verdict is None or isinstance(verdict, str):
        return verdict or None
    verdicts = np.asarray(verdict) if isinstance(verdict, bool | np.bool_ | np.ndarray) else None
    if verdicts is None or verdicts.dtype != bool or verdicts.size == 0:
        raise Mistake(f"it returns {type(verdict).__name__}, where True, False, None or a message is needed")
    return None if verdicts.all() else "it returns False"
