"""TOML, laid out as a person would write it."""

from collections.abc import Mapping

import tomlkit


def toml_of(keys: Mapping[str, object]) -> str:
    return tomlkit.dumps(_laid_out(keys, ""))


def _laid_out(table: Mapping[str, object], key: str) -> dict[str, object]:
    return {name: _item(one, name, is_of_a_scene=key == "scenes") for name, one in table.items()}


def _item(value: object, key: str, is_of_a_scene: bool) -> object:
    if isinstance(value, Mapping):
        return _laid_out(value, key)
    if isinstance(value, str) and "\n" in value:  # a map, whose rows then line up
        rows = (tomlkit.string(row).as_string()[1:-1] for row in value.split("\n"))
        return tomlkit.value('"""\n' + "\n".join(rows) + '"""')
    if isinstance(value, list) and value and all(isinstance(one, Mapping) for one in value):
        if is_of_a_scene:  # its changes, a line for each
            return tomlkit.array("[\n" + "".join(f"  {_inline(one)},\n" for one in value) + "]")
        return [_laid_out(one, key) for one in value]
    return value


def _inline(value: object) -> str:
    if not isinstance(value, Mapping):
        return str(tomlkit.item(value).as_string())
    pairs = (f"{tomlkit.key(name).as_string()} = {_inline(one)}" for name, one in value.items())
    return "{" + ", ".join(pairs) + "}"
