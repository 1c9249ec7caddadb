"""TOML, laid out as a person would write it."""

from collections.abc import Mapping

import tomlkit


def toml_of(keys: Mapping[str, object]) -> str:
    return tomlkit.dumps(_laid_out(keys, ""))


def _laid_out(value: object, key: str) -> dict[str, object]:
    assert isinstance(value, Mapping)
    return {name: _item(one, name, is_of_a_scene=key == "scenes") for name, one in value.items()}


def _item(value: object, key: str, is_of_a_scene: bool) -> object:
    if isinstance(value, Mapping):
        return _laid_out(value, key)
    if isinstance(value, str) and "\n" in value:  # a map, whose rows then line up
        rows = (tomlkit.string(row).as_string()[1:-1] for row in value.split("\n"))
        return tomlkit.value('"""\n' + "\n".join(rows) + '"""')
    if isinstance(value, list) and value and all(isinstance(one, Mapping) for one in value):
        if not is_of_a_scene:
            return [_laid_out(one, key) for one in value]
        lines = tomlkit.array().multiline(len(value) > 1)
        lines.extend(value)
        return lines
    return value
