"""From a world file's TOML to a `Spec`, with errors that say what to fix."""

import re
import tomllib
from contextlib import suppress
from typing import Any

import msgspec

from gridtui import catalog
from gridtui.errors import InputError, nearest
from gridtui.files import read_text
from gridtui.worlds.legend import parse_legend
from gridtui.worlds.spec import Change, Spec, Tile

Keys = dict[str, Any]  # Any: whatever the TOML held, until msgspec has checked it

_WORD_KEYS = {
    *("moves", "slip_to", "blocked", "start", "sends_to", "sends_on", "like"),
    *("learners", "opens_with", "race"),
}
_NOT_RULES = ("map", "title", "teaches", "try", "changes", "labels", "opens_with", "race")


def is_toml(text: str, name: str) -> bool:
    """A bare map may have an = too: as a wall, or in its title."""
    if re.search(r"""(?im)^[ \t]*["']?map["']?[ \t]*=""", text):
        return True
    if name.lower().endswith(".toml"):
        return bool(re.search(r"\w[ \t]*=", text))
    with suppress(ValueError, RecursionError):  # `maze = [...]` is a program's, and not ours
        return any(key.lower() in Spec.__struct_encode_fields__ for key in tomllib.loads(text))
    return False


def read_keys(text: str) -> Keys:
    try:
        keys: Keys = _fold_case(tomllib.loads(text))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}; correct that line") from None
    return keys


def to_spec(keys: Keys) -> Spec:
    if isinstance(like := keys.get("like"), str):
        keys = _merged(_rules_of(like), keys)
    if "legend" in keys:
        keys = {**keys, "legend": parse_legend(keys["legend"], "legend")}
    try:
        return msgspec.convert(keys, Spec)
    except msgspec.ValidationError as error:
        raise InputError(_explain(str(error))) from None


def _rules_of(name: str) -> Keys:
    if name not in catalog.WORLDS:
        fix = nearest(name, catalog.WORLDS, "see gridtui list")
        raise InputError(f"like names {name}, which is not a built-in world; {fix}")
    keys = read_keys(read_text(catalog.source_file(name)))
    return {key: value for key, value in keys.items() if key not in _NOT_RULES}


def _merged(base: Keys, own: Keys) -> Keys:
    merged = {**base, **own}
    for key, value in own.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], value)
    return merged


def _fold_case(value: Any, key: str = "") -> Any:
    """Keys and keywords in lower case, and tile letters in upper case."""
    if key == "legend":
        return value
    if key == "map" and isinstance(value, list):  # a row may be a list of cells
        return [",".join(map(str, row)) if isinstance(row, list) else row for row in value]
    if isinstance(value, dict):
        names = [name.upper() if key == "tiles" else _folded_key(name) for name in value]
        if len(set(names)) < len(names):
            twice = max(names, key=names.count)
            raise InputError(f"{twice} is given twice, in different spellings; keep one")
        entries = zip(names, value.values(), strict=True)
        return {name: _fold_case(item, name) for name, item in entries}
    if isinstance(value, list):
        return [_fold_case(item, key) for item in value]
    return value.strip().lower() if isinstance(value, str) and key in _WORD_KEYS else value


def _folded_key(name: str) -> str:
    return name.lower().replace("-", "_")


def _explain(problem: str) -> str:
    """Put msgspec's complaint in the words of a world file."""
    cause, _, path = problem.partition(" - at `$.")
    key = path.rstrip("`").replace("[...]", "")
    tables: dict[str, type[msgspec.Struct]] = {"tiles": Tile, "changes": Change}
    table = tables.get(re.split(r"\W", key)[0], Spec)
    fields = {field.encode_name: field for field in msgspec.inspect.type_info(table).fields}  # type: ignore[attr-defined]  # a Struct's info has fields
    inside = f" in {key}" if key else ""
    if unknown := re.search(r"unknown field `(.*)`", cause, re.DOTALL):
        misplaced = table is not Spec and unknown[1] in Spec.__struct_encode_fields__
        fix = "move it above the first [table]" if misplaced else nearest(unknown[1], fields)
        return f"unknown key {unknown[1]}{inside}; {fix}"
    if missing := re.search(r"missing required field `(.*)`", cause):
        return f"the key {missing[1]} is missing{inside}; add it"
    field = fields.get(re.sub(r"\[\d+\]", "", key).rpartition(".")[2])
    also = ", and mark the cell with S or --start" if key == "start" else ""
    return f"{key} has a wrong value; give {_wanted(field.type) if field else 'a table'}{also}"


def _wanted(kind: msgspec.inspect.Type) -> str:
    types = msgspec.inspect
    match kind:
        case types.LiteralType(values=values):
            return " or ".join(f'"{value}"' for value in values)
        case types.UnionType(types=kinds):
            return " or ".join(_wanted(one) for one in kinds if not isinstance(one, types.NoneType))
        case types.FloatType(ge=low, le=high):
            return f"a number from {low:,.0f} to {high:,.0f}"
        case types.IntType(ge=low, le=high):
            return f"a whole number from {low:,} to {high:,}"
        case types.VarTupleType(item_type=item, max_length=most):
            limit = f" of at most {most}" if most else ""
            return f"a list{limit}, each item {_wanted(item)}"
        case types.TupleType():
            return "[row, column]"
        case types.BoolType():
            return "true or false"
        case types.StrType():
            return "text in quotes"
    return "a table"
