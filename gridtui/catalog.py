"""The names of everything built in. Light enough for `--help` and shell completion."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# Each is the module of that name in gridtui/learners.
LEARNERS = (
    "sarsa",
    "q-learning",
    "mc",
    "mc-softmax",
    "reinforce",
    "expected-sarsa",
    "double-q",
    "n-step-sarsa",
    "sarsa-lambda",
    "q-lambda",
    "dyna-q",
    "dyna-q-plus",
    "prioritized-sweeping",
)
PLANNERS = ("value-iteration", "policy-iteration")
ALGORITHMS = LEARNERS + PLANNERS

_WORLD_FILES = {file.stem: file for file in (_PACKAGE / "worlds" / "builtin").glob("*.toml")}
WORLDS = tuple(sorted(_WORLD_FILES, key=lambda name: (not name.startswith("windy"), name)))


def source_file(name: str) -> Path:
    """Where a built-in world, learner or planner is written."""
    return _WORLD_FILES.get(name) or _PACKAGE / "learners" / f"{name.replace('-', '_')}.py"
