"""Names for the files that an edited world or a policy is written to."""

import re
from pathlib import Path

from gridtui import catalog


def proposed_name(name: str) -> str:
    return str(Path(f"my-{name}" if name in catalog.WORLDS else name).with_suffix(".toml"))


def policy_name(world_name: str) -> str:
    return f"{Path(world_name).stem}-policy.txt"


def lesson_name(world_name: str) -> str:
    return f"{Path(world_name).stem[:50]}-lesson.toml"


def recovery_name(name: str, number: int, suffix: str = ".toml") -> str:
    stem = re.sub(r"-recovered(-\d+)?$", "", Path(name).stem)[:60]
    return f"{stem}-recovered-{number}{suffix}" if number > 1 else f"{stem}-recovered{suffix}"
