"""Settings, as they stand among a run's or a change's other keys. None of them names a file."""

from collections.abc import Mapping
from typing import NamedTuple

from gridtui.engine.learner import Algorithm
from gridtui.engine.setup import check_used
from gridtui.errors import InputError, nearest
from gridtui.exact import OPTIMAL, RANDOM, Policy
from gridtui.lessons.places import arrow_for
from gridtui.settings import (
    ADJUSTABLE,
    OTHER_NAMES,
    RULES,
    OptionValue,
    OptionValues,
    amounts_in,
    checked,
)
from gridtui.worlds import Stage
from gridtui.worlds.policy_file import ANY
from gridtui.worlds.spec import Section

DRAWN = "drawn"


class GivenOptions(NamedTuple):
    settings: OptionValues
    rules: OptionValues
    policy: Policy | None


def split_keys(
    table: Mapping[str, object], kind: type[Section]
) -> tuple[dict[str, object], dict[str, object]]:
    """Those of its kind, and the settings."""
    own, known = kind.__struct_encode_fields__, [*ADJUSTABLE, *OTHER_NAMES]
    for key in table:
        if key not in (*own, *known):
            fix = nearest(key, [*own, *known], "see gridtui show first-steps for an example")
            raise InputError(f"unknown key {key[:40]}; {fix}")
    settings = {key: value for key, value in table.items() if key not in own}
    return {key: value for key, value in table.items() if key in own}, settings


def read_options(given: Mapping[str, object], algorithm: Algorithm, stage: Stage) -> GivenOptions:
    values = checked({key: given[key] for key in given if key != "policy"}, known=ADJUSTABLE)
    check_used([*values, *given.keys() & {"policy"}], [algorithm], str)
    return GivenOptions(
        settings={name: value for name, value in values.items() if name not in RULES},
        rules={name: value for name, value in values.items() if name in RULES},
        policy=_read_policy(given["policy"], stage) if "policy" in given else None,
    )


def _read_policy(given: object, stage: Stage) -> Policy:
    for policy in (RANDOM, OPTIMAL):
        if str(given).strip().lower() == policy.name:
            return policy
    rows = [str(row) for row in given] if isinstance(given, list) else str(given).splitlines()
    rows = [row.replace(" ", "") for row in rows if row.strip()]
    if [len(row) for row in rows] != [stage.width] * stage.height:
        raise InputError(
            "policy must be random, optimal, or the map drawn in arrows: "
            f"{stage.height}×{stage.width} of ^ > v <, with {ANY} for a random move"
        )
    offered, arrows = [way.arrow for way in stage.directions], ""
    for mark, tile in zip("".join(rows), stage.letters, strict=True):
        if arrow_for(mark) not in offered and mark not in (ANY, tile):
            raise InputError(f"policy has the mark {mark}; use {' '.join(offered)}, or {ANY}")
        arrows += arrow_for(mark) if arrow_for(mark) in offered else ANY
    return Policy(DRAWN, arrows)


def written_policy(policy: Policy, stage: Stage) -> str | list[str]:
    if not policy.arrows:
        return policy.name
    return [policy.arrows[at : at + stage.width] for at in range(0, stage.outside, stage.width)]


def written_value(name: str, value: OptionValue) -> object:
    if name == "step_reward" and isinstance(value, str):
        return [_whole_if_it_is(amount) for amount in amounts_in(value)]
    return _whole_if_it_is(value) if isinstance(value, float) else value


def _whole_if_it_is(amount: float) -> float:
    return int(amount) if amount.is_integer() else amount
