"""Holds a TOML table to the struct that describes it, with errors that say what to fix."""

import re
from collections.abc import Mapping
from typing import TypeVar

import msgspec

from gridtui.errors import InputError, nearest

Described = TypeVar("Described", bound=msgspec.Struct)
InnerTables = Mapping[str, type[msgspec.Struct]]  # by key


def checked_keys(
    keys: object,
    kind: type[Described],
    inner: InnerTables | None = None,
    hints: Mapping[str, str] | None = None,
) -> Described:
    """`hints` are added to the complaint about a key's value."""
    try:
        return msgspec.convert(keys, kind)
    except msgspec.ValidationError as error:
        raise InputError(_explain(str(error), kind, inner or {}, hints or {})) from None


def _explain(
    problem: str, kind: type[msgspec.Struct], inner: InnerTables, hints: Mapping[str, str]
) -> str:
    """Put msgspec's complaint in the words of a file."""
    cause, _, path = problem.partition(" - at `$.")
    key = path.rstrip("`").replace("[...]", "")
    table = inner.get(re.split(r"\W", key)[0], kind)
    fields = {field.encode_name: field for field in msgspec.inspect.type_info(table).fields}  # type: ignore[attr-defined]  # a Struct's info has fields
    inside = f" in {key}" if key else ""
    if unknown := re.search(r"unknown field `(.*)`", cause, re.DOTALL):
        misplaced = table is not kind and unknown[1] in kind.__struct_encode_fields__
        fix = "move it above the first [table]" if misplaced else nearest(unknown[1], fields)
        return f"unknown key {unknown[1]}{inside}; {fix}"
    if missing := re.search(r"missing required field `(.*)`", cause):
        return f"the key {missing[1]} is missing{inside}; add it"
    field = fields.get(re.sub(r"\[\d+\]", "", key).rpartition(".")[2])
    wanted = _wanted(field.type) if field else "a table"
    return f"{key or 'it'} has a wrong value; give {wanted}{hints.get(key, '')}"


def _wanted(kind: msgspec.inspect.Type) -> str:
    types = msgspec.inspect
    match kind:
        case types.LiteralType(values=values):
            return " or ".join(f'"{value}"' for value in values)
        case types.UnionType(types=kinds):
            return " or ".join(_wanted(one) for one in kinds if not isinstance(one, types.NoneType))
        case types.FloatType(ge=low, le=high):
            return f"a number from {low:,.0f} to {high:,.0f}"
        case types.IntType(ge=None):
            return "a whole number"
        case types.IntType(ge=low, le=high):
            return f"a whole number from {low:,} to {high:,}"
        case types.DictType(value_type=types.UnionType() | types.StrType() as value):
            return f"a table, each value {_wanted(value)}"
        case types.VarTupleType(item_type=item, min_length=least, max_length=most):
            limit = (
                f" of {least} to {most}" if (least or 0) > 1 else f" of at most {most}" * bool(most)
            )
            return f"a list{limit}, each item {_wanted(item)}"
        case types.TupleType():
            return "[row, column]"
        case types.BoolType():
            return "true or false"
        case types.StrType(max_length=most):
            return f"text in quotes, of up to {most:,} characters" if most else "text in quotes"
    return "a table"
