"""python learner_check.py PATH NAME INTENDED ANSWER: checks a learner file, in its own process."""

import sys
from pathlib import Path

import msgspec
from msgspec.structs import replace

from gridtui.checking.diagnosis import Diagnosis, failure
from gridtui.checking.probe import check_learner
from gridtui.engine.own_learner import load_own
from gridtui.errors import InputError


def _check(path: str, name: str, intended: str) -> Diagnosis:
    try:
        found = check_learner(load_own(path), intended or None)
    except InputError as error:
        cause = str(error).removeprefix(path).replace(path, name)
        return failure(f"It crashed at{cause[1:]}." if cause[0] == "," else f"{name}{cause}.")
    summary = found.summary.replace(path, name)
    opening = tuple(name if word == path else word for word in found.opening)
    return replace(found, summary=summary, opening=opening)


if __name__ == "__main__":
    *given, answer = sys.argv[1:]
    destination = Path(answer).resolve()
    destination.write_bytes(msgspec.json.encode(_check(*given)))
