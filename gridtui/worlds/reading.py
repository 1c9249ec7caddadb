"""From a name or a file to a `World`, with errors that say what to fix."""

import os
import re
import tomllib
from pathlib import Path

import msgspec

from gridtui import catalog
from gridtui.errors import InputError, nearest
from gridtui.files import read_text
from gridtui.worlds.spec import Change, Spec, Tile
from gridtui.worlds.world import World

_WORD_KEYS = {"moves", "slip_to", "blocked", "start", "learners", "sends_to", "sends_on"}


def load_world(name: str | os.PathLike[str]) -> World:
    """A built-in world by its name, or a world file by its path."""
    name = os.fspath(name)
    is_file = os.path.lexists(name)
    if name in catalog.WORLDS or (name.lower() in catalog.WORLDS and not is_file):
        return parse_world(read_text(catalog.source_file(name.lower())), name.lower())
    if not is_file:
        fix = nearest(name, catalog.WORLDS, "check the path, or see gridtui list")
        raise InputError(f"{name}: there is no such world or file; {fix}")
    return parse_world(read_text(Path(name)), name)


def parse_world(text: str, name: str) -> World:
    """A world from TOML, or from a bare map."""
    try:
        is_toml = "=" in text
        spec = _parse_spec(text) if is_toml else Spec(map=text)
        spec = msgspec.structs.replace(spec, title=spec.title or Path(name).stem)
        world = World(name, spec, text if is_toml else "")
        world.check_finishable()
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return world


def _parse_spec(text: str) -> Spec:
    try:
        return msgspec.convert(_fold_case(tomllib.loads(text)), Spec)
    except msgspec.ValidationError as error:
        raise InputError(_explain(str(error))) from None
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}; correct that line") from None


def _fold_case(value: object, key: str = "") -> object:
    """Keys and keywords in lower case, and tile letters in upper case."""
    if isinstance(value, dict):
        names = [k.upper() if key == "tiles" else k.lower().replace("-", "_") for k in value]
        if len(set(names)) < len(names):
            twice = max(names, key=names.count)
            raise InputError(f"{twice} is given twice, in different spellings; keep one")
        return {name: _fold_case(v, name) for name, v in zip(names, value.values(), strict=True)}
    if isinstance(value, list):
        return [_fold_case(item, key) for item in value]
    return value.strip().lower() if isinstance(value, str) and key in _WORD_KEYS else value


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
    return f"{key} has a wrong value; give {_wanted(field.type) if field else 'a table'}"


def _wanted(kind: msgspec.inspect.Type) -> str:
    types = msgspec.inspect
    match kind:
        case types.LiteralType(values=values):
            return " or ".join(f'"{value}"' for value in values)
        case types.UnionType(types=kinds):
            return " or ".join(_wanted(k) for k in kinds if not isinstance(k, types.NoneType))
        case types.FloatType(ge=low, le=high):
            return f"a number from {low:,.0f} to {high:,.0f}"
        case types.IntType(ge=low, le=high):
            return f"a whole number from {low:,} to {high:,}"
        case types.VarTupleType(item_type=item, max_length=most):
            return f"a list{f' of at most {most}' if most else ''}, each item {_wanted(item)}"
        case types.TupleType():
            return "[row, column]"
        case types.BoolType():
            return "true or false"
        case types.StrType():
            return "text in quotes"
    return "a table"
