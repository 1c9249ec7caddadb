"""From a world file's TOML to a `Spec`, with errors that say what to fix."""

import re
import tomllib
from contextlib import suppress
from typing import Any

from gridtui import catalog
from gridtui.errors import InputError, nearest
from gridtui.files import read_text
from gridtui.schema import checked_keys
from gridtui.worlds.legend import parse_legend
from gridtui.worlds.spec import Change, Spec, Tile

Keys = dict[str, Any]  # Any: whatever the TOML held, until msgspec has checked it

_WORD_KEYS = {
    *("moves", "slip_to", "blocked", "start", "sends_to", "sends_on", "like"),
    *("learners", "opens_with", "race"),
    "show",  # of a lesson, whose file is read in the same way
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


def is_a_lesson(text: str) -> bool:
    return bool(re.search(r"(?im)^[ \t]*(\[\[[ \t]*scenes[ \t]*\]\]|scenes[ \t]*=)", text))


def read_keys(text: str) -> Keys:
    try:
        keys: Keys = _fold_case(tomllib.loads(text))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        cause = str(error).partition("; use sys.")[0]  # Python's advice on very long numbers
        raise InputError(f"this is not valid TOML: {cause}; correct that line") from None
    return keys


def to_spec(keys: Keys) -> Spec:
    if isinstance(like := keys.get("like"), str):
        keys = _merged(_rules_of(like), keys)
    if "legend" in keys:
        keys = {**keys, "legend": parse_legend(keys["legend"], "legend")}
    hints = {"start": ", and mark the cell with S or --start"}
    return checked_keys(keys, Spec, {"tiles": Tile, "changes": Change}, hints)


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
