"""Which of a user's code means the same compiled as interpreted. Whatever is not listed may not."""

import ast
import builtins
import math
import random
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from gridtui.engine.blame import is_own_module
from gridtui.engine.learner import IN_THE_LOOP, Learner
from gridtui.engine.own_sources import Sources
from gridtui.engine.own_unbound import guard_unbound

# Any, in this file: the user's globals may hold anything.

MOST_TURNS = 10**7  # of a while loop. Machine code cannot be interrupted, so it must end by itself.
# The names under which rewritten code finds its stand-ins:
FEW, POWER, PLACES, FINITE = "_few", "_power", "_places", "_finite"

_BUILTINS = "abs bool enumerate float int len max min range zip"
_MATH = "ceil copysign exp fabs floor inf isfinite isinf isnan log log10 log2 nan pi sqrt e tanh"
_NUMPY = (
    "abs absolute all amax amin any arange argmax argmin array count_nonzero cumsum flatnonzero "
    "full inf isclose max maximum min minimum nonzero ones ones_like sign sqrt where zeros "
    "zeros_like"
)
_LEGACY = "choice rand randint random random_sample uniform"
_METHODS = "all any argmax argmin copy cumsum fill max min choice integers random uniform"
_WITH_A_DOMAIN = ("sqrt", "exp", "log", "log2", "log10")  # outside which Python raises
_SUMS = ("sum", "mean")  # NumPy adds eight numbers or more in another order


class Uncompilable(Exception):
    """Its words say why, to follow "since"."""


class Rewritten(NamedTuple):
    """One function of the user's, as it is to be compiled."""

    function: Any  # whose globals are its own, with only the names that it uses
    generators: frozenset[ModuleType]  # the global ones that it draws from


def rewritten_functions(learner: Learner, sources: Sources) -> dict[FunctionType, Rewritten]:
    """All of the user's own that a step may call, by their originals."""
    found: dict[FunctionType, Rewritten] = {}
    waiting = [getattr(learner, name) for name in IN_THE_LOOP]
    while waiting:
        function = waiting.pop()
        if not isinstance(function, FunctionType) or hasattr(function, "__wrapped__"):
            raise Uncompilable(f"{getattr(function, '__name__', 'a part')} is not a plain function")
        if is_own_module(function.__module__) and function not in found:
            found[function] = _rewritten(function, sources, learner.looks_ahead)
            waiting += filter(is_ours, found[function].function.__globals__.values())
    return found


def is_ours(value: object) -> TypeGuard[FunctionType]:
    """A function of gridtui's, or of the user's files."""
    return isinstance(value, FunctionType) and value.__module__.startswith("gridtui")


def _rewritten(function: FunctionType, sources: Sources, may_look_ahead: bool) -> Rewritten:
    definition = _definition_of(function, sources)
    definition.decorator_list, definition.returns = [], None
    definition.args.defaults = []
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            node.annotation = None
    reader = _Reader(function, may_look_ahead)
    guard_unbound(reader.visit(definition))
    module = ast.fix_missing_locations(ast.Module([definition], []))
    names = dict(reader.names)
    exec(compile(module, function.__code__.co_filename, "exec"), names)
    twin = names.pop(definition.name)
    if definition.name in reader.names:
        raise Uncompilable(f"{definition.name} calls itself")
    twin.__defaults__ = function.__defaults__
    return Rewritten(twin, frozenset(reader.generators))


def _definition_of(function: FunctionType, sources: Sources) -> ast.FunctionDef:
    code = function.__code__
    texts = [source.text for source in sources.values() if source.path == code.co_filename]
    for node in ast.parse(texts[0]).body if texts else ():
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first_line = min([node.lineno, *(one.lineno for one in node.decorator_list)])
            if first_line == code.co_firstlineno and _is_constant(function.__defaults__):
                return node
    raise Uncompilable(f"{code.co_name} is not a plain function at the top of a file")


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return value is None or type(value) in (bool, int, float, str, np.float64, np.int64)


@cache
def _exact_functions() -> frozenset[int]:
    """By id."""
    named = {builtins: _BUILTINS, math: _MATH, np: _NUMPY, np.random: _LEGACY}
    named[random] = "randint random randrange uniform"
    found = [getattr(module, name) for module, names in named.items() for name in names.split()]
    # On some processors NumPy has its own exp and log, which round differently.
    samples = np.linspace(0.01, 30, 5000)
    for name in ("exp", "log"):
        if getattr(np, name)(samples).tolist() == list(map(getattr(math, name), samples)):
            found.append(getattr(np, name))
    return frozenset(map(id, found))


class _Reader(ast.NodeTransformer):
    def __init__(self, function: FunctionType, may_look_ahead: bool) -> None:
        self._function, self._may_look_ahead = function, may_look_ahead
        self._locals = set(_local_names(function.__code__))
        self.names: dict[str, Any] = {}  # the globals that it uses
        self.generators: set[ModuleType] = set()

    def _refuse(self, node: ast.AST, what: str) -> Uncompilable:
        return Uncompilable(f"line {getattr(node, 'lineno', '?')} {what}")

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(getattr(node, "op", None), ast.Pow | ast.MatMult):
            raise self._refuse(node, "has @ or **=, which would round differently")
        if isinstance(node, ast.Global | ast.Nonlocal):
            raise self._refuse(node, "changes a global; keep that in an array in memory.own")
        if isinstance(
            node, ast.Try | ast.With | ast.Import | ast.ImportFrom | ast.Set | ast.SetComp
        ):
            raise self._refuse(node, "has a kind of statement that is not compiled")
        return super().generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id not in self._locals:
            self._check(node, self._value_of(node))
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr == "next_action" and not self._may_look_ahead:
            raise self._refuse(node, "uses next_action without LOOKS_AHEAD")
        if isinstance(self._value_of(node.value), ModuleType):
            if is_own_module(self._value_of(node.value).__name__):
                fix = f"from {ast.unparse(node.value)} import {node.attr}"
                raise self._refuse(node, f"uses {ast.unparse(node)}; write {fix}")
            self._check(node, self._value_of(node))
            return node
        if isinstance(node.ctx, ast.Store):
            whole = f"{ast.unparse(node)}[:]"
            raise self._refuse(node, f"assigns to {ast.unparse(node)}; for an array, write {whole}")
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = node.func
        if getattr(self._value_of(called), "__name__", "") in _WITH_A_DOMAIN:
            checked = ast.Call(ast.Name(FINITE, ast.Load()), [self.generic_visit(node)], [])  # type: ignore[list-item]  # it is still a call
            return ast.copy_location(checked, node)
        if not isinstance(called, ast.Attribute):
            return self.generic_visit(node)
        owner = self._value_of(called.value)
        match node.args:
            case [ast.Compare(left, [ast.Eq()], [right])] if (
                self._value_of(called) is np.flatnonzero
            ):
                sides = [self.visit(left), self.visit(right)]
                return ast.copy_location(ast.Call(ast.Name(PLACES, ast.Load()), sides, []), node)
        if called.attr in _SUMS and not node.keywords:  # np.sum(x) or x.sum()
            summed = node.args if owner is np else [called.value, *node.args]
            guarded = ast.Call(ast.Name(FEW, ast.Load()), list(map(self.visit, summed)), [])
            return ast.Call(ast.Attribute(guarded, called.attr, ast.Load()), [], [])
        if not isinstance(owner, ModuleType) and called.attr not in _METHODS.split():
            raise self._refuse(node, f"calls {ast.unparse(called)[:40]}")
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ast.Pow):
            return self.generic_visit(node)
        operands = [self.visit(node.left), self.visit(node.right)]
        return ast.copy_location(ast.Call(ast.Name(POWER, ast.Load()), operands, []), node)

    def visit_While(self, node: ast.While) -> ast.AST:
        if node.orelse:
            raise self._refuse(node, "has a while with an else")
        self.generic_visit(node)
        template = (
            f"for _turn in range({MOST_TURNS}):\n if not _: break\nelse:\n raise RuntimeError"
        )
        loop: Any = ast.parse(template).body[0]
        loop.body[0].test.operand = node.test
        loop.body += node.body
        return ast.copy_location(loop, node)  # type: ignore[no-any-return]  # a For, as parsed

    def _value_of(self, node: ast.expr) -> Any:
        """Of a global, or of a module's attribute; otherwise the node itself."""
        if isinstance(node, ast.Name) and node.id not in self._locals:
            value = self._function.__globals__.get(node.id, getattr(builtins, node.id, node))
            self.names[node.id] = value
            return value
        if isinstance(node, ast.Attribute) and isinstance(
            owner := self._value_of(node.value), ModuleType
        ):
            is_a_library = owner in (math, np, np.random, random)
            return getattr(owner, node.attr, node) if is_a_library else node
        return node

    def _check(self, node: ast.expr, value: object) -> None:
        if id(value) in _exact_functions():
            owner = getattr(value, "__self__", None)
            if isinstance(owner, random.Random | np.random.RandomState):
                self.generators.add(random if isinstance(owner, random.Random) else np.random)
            return
        if not (is_ours(value) or _is_constant(value)):
            is_data = isinstance(value, list | dict | set | np.ndarray)
            why = ", a global that can change; keep it in an array in memory.own" * is_data
            raise self._refuse(node, f"uses {ast.unparse(node)[:40]}{why}")


def _local_names(code: Any) -> Iterator[str]:
    for one in codes_in(code):
        yield from (*one.co_varnames, *one.co_cellvars)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Itself, and that of each function and comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)
