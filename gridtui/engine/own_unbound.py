"""Python refuses a variable that has no value yet, where Numba reads 0. So that is checked."""

import ast
from collections.abc import Iterator


def guard_unbound(definition: ast.FunctionDef) -> None:
    """It gives each variable that may be read too soon a flag, and raises if that is not set."""
    given = {node.arg for node in ast.walk(definition.args) if isinstance(node, ast.arg)}
    inner = [node for node in ast.walk(definition) if isinstance(node, ast.comprehension)]
    given |= {name for node in inner for name in _names(node.target, ast.Store)}
    unset, doubtful = set(_names(definition, ast.Store)) - given, set[str]()
    _check_reads(definition.body, unset, doubtful)
    _note_writes(definition.body, doubtful)
    definition.body[:0] = _statements("_has_{} = False", doubtful)


def _names(node: ast.AST, use: type[ast.expr_context]) -> Iterator[str]:
    return (one.id for one in ast.walk(node) if isinstance(one, ast.Name) and type(one.ctx) is use)


def _statements(template: str, names: set[str]) -> list[ast.stmt]:
    return ast.parse("\n".join(template.format(name) for name in sorted(names))).body


def _check_reads(block: list[ast.stmt], unset: set[str], doubtful: set[str]) -> set[str]:
    """`unset` are those that may have no value before the block. Returns the same for after it."""
    for statement in list(block):
        head = getattr(statement, "test", getattr(statement, "iter", statement))
        read = set(_names(head, ast.Load))
        if isinstance(statement, ast.FunctionDef):
            guard_unbound(statement)
            read -= set(_names(statement, ast.Store))
        if isinstance(statement, ast.AugAssign):
            read |= set(_names(statement.target, ast.Store))
        doubtful |= read & unset
        at = block.index(statement)
        block[at:at] = _statements("if not _has_{}: raise RuntimeError", read & unset)

        if isinstance(statement, ast.If):
            ways = (
                _check_reads(way, unset, doubtful) for way in (statement.body, statement.orelse)
            )
            unset = set().union(*ways)
        elif isinstance(statement, ast.For):
            _check_reads(statement.body, unset - set(_names(statement.target, ast.Store)), doubtful)
            _check_reads(statement.orelse, unset, doubtful)
        elif not isinstance(statement, ast.FunctionDef):
            unset = unset - set(_names(statement, ast.Store))
    return unset


def _note_writes(block: list[ast.stmt], doubtful: set[str]) -> None:
    for statement in list(block):
        if isinstance(statement, ast.If | ast.For):
            _note_writes(statement.body, doubtful)
            _note_writes(statement.orelse, doubtful)
        if isinstance(statement, ast.For):
            written = doubtful.intersection(_names(statement.target, ast.Store))
            statement.body[:0] = _statements("_has_{} = True", written)
        elif not isinstance(statement, ast.If | ast.FunctionDef):
            written, at = (
                doubtful.intersection(_names(statement, ast.Store)),
                block.index(statement),
            )
            block[at + 1 : at + 1] = _statements("_has_{} = True", written)
