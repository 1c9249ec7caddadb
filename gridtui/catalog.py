"""The names of everything built in. Light enough for `--help` and shell completion."""

from itertools import chain
from pathlib import Path

_PACKAGE = Path(__file__).parent

# Each is the module of that name in gridtui/learners.
FAMILIES = {
    "Step by step": ("sarsa", "q-learning", "expected-sarsa", "double-q", "actor-critic"),
    "After each episode": ("mc", "off-policy-mc", "reinforce", "mc-softmax"),
    "Several steps back": ("n-step-sarsa", "sarsa-lambda", "q-lambda"),
    "With a model": ("dyna-q", "dyna-q-plus", "prioritized-sweeping"),
    "Prediction": ("td", "mc-prediction", "n-step-td", "td-lambda"),
    "Planners": ("value-iteration", "policy-iteration", "policy-evaluation"),
}
ALGORITHMS = tuple(chain(*FAMILIES.values()))
PLANNERS = FAMILIES["Planners"]
LEARNERS = tuple(name for name in ALGORITHMS if name not in PLANNERS)
PREDICTORS = FAMILIES["Prediction"]
CONTROLLERS = tuple(name for name in LEARNERS if name not in PREDICTORS)

# Each is the file of that name in gridtui/worlds/builtin. They stand in the order of a course.
COURSE = {
    "First worlds": ("windy", "maze"),
    "Known rules": ("teleport", "corners", "four-by-three"),
    "Exits": ("book-grid", "bridge", "discount"),
    "Learning values": ("random-walk", "random-walk-19"),
    "Learning to move": ("cliff", "windy-king", "windy-stay", "four-rooms"),
    "Luck": ("windy-stochastic", "frozen-lake", "frozen-lake-8x8", "noisy-grid"),
    "Learning a model": ("dyna-maze", "blocking-maze", "shortcut-maze"),
}
WORLDS = tuple(chain(*COURSE.values()))

# Each is the file of that name in gridtui/lessons/builtin, and builds on those before it.
LESSONS = (
    *("first-steps", "values", "prediction", "windy", "cliff"),
    *("exploring", "traces", "planning", "bias"),
)


def lesson_file(name: str) -> Path:
    return _PACKAGE / "lessons" / "builtin" / f"{name}.toml"


def source_file(name: str) -> Path:
    """Where a built-in world, learner or planner is written."""
    if name in WORLDS:
        return _PACKAGE / "worlds" / "builtin" / f"{name}.toml"
    return _PACKAGE / "learners" / f"{name.replace('-', '_')}.py"
