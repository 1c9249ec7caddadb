"""Short scripts, and what `check` makes of them."""

import sys
from pathlib import Path
from textwrap import dedent, indent

from gridtui.scripts.marking import Conditions, Marker

PROGRAMS = Path(__file__).parents[1] / "programs"
RIGHT = "Q[s, a] += alpha * (r + gamma * (0 if ended else Q[s2].max()) - Q[s, a])"
LAKE = '"FrozenLake-v1", is_slippery=False'
CLIFF = '"CliffWalking-v1", max_episode_steps=60'
GARBLES = "import json\njson.dumps = lambda *_, **__: '?'"  # which the recorder uses too


def script(update=RIGHT, world=CLIFF, episodes=15, before="", after="", name="mine.py"):
    """An ordinary loop. Its update begins on line 19, if there is nothing `before` it."""
    text = f"""\
import gymnasium as gym
import numpy as np

env = gym.make({world})
Q = np.zeros((env.observation_space.n, env.action_space.n))
alpha, gamma, epsilon = 0.5, 0.9, 0.2

def choose(s):
    if np.random.rand() < epsilon:
        return env.action_space.sample()
    return np.random.choice(np.flatnonzero(Q[s] == Q[s].max()))
{dedent(before)}
for episode in range({episodes}):
    s, _ = env.reset()
    ended = cut = False
    while not (ended or cut):
        a = choose(s)
        s2, r, ended, cut, _ = env.step(a)
{indent(dedent(update), " " * 8)}
        s = s2
{dedent(after)}
"""
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def checked(file, timeout=60, steps=10**6, **conditions):
    return Marker(Conditions(sys.executable, timeout, steps, **conditions)).check(str(file))


def codes_of(diagnosis):
    return [finding.code for finding in diagnosis.findings]
