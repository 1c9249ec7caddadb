import pytest

from gridtui.engine.source_kinds import is_script
from tests.support.runs import cli


@pytest.mark.parametrize(
    "text",
    [
        "import gym",
        "import numpy, gymnasium as g",
        "def main():\n    from gymnasium.spaces import Discrete",
        "from gridtui import gym",
        "from gridtui.gym import GridEnv",
        "env.reset()\nenv.step(0)",
        "import gym\ndef learn(env, episodes): pass",
        "import gym\nclass Agent:\n    def learn(memory): pass",
    ],
)
def test_a_script_is_known_by_its_source(text):
    assert is_script(text)


@pytest.mark.parametrize(
    "text",
    [
        "import gym\ndef learn(memory, settings, move, rng): env.step(0)",
        "import gymnastics, gridtui\nfrom . import gym",
        "optimizer.step()  # env.reset()",
        "import gym\ndef oops(:",
        "\0",
        "(" * 10_000,
        "",
    ],
    ids=range(7),
)
def test_anything_else_is_not_one(text):
    assert not is_script(text)


def test_a_script_given_as_a_learner_is_refused_without_being_run(cases):
    result = cli("train", "windy", "--algo", "own-loop.py")
    assert result.exit_code == 2 and "finished" not in result.output
    assert "gridtui run own-loop.py" in result.stderr
    assert "gridtui check own-loop.py" in result.stderr
