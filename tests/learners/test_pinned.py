"""A seed's run stays as it is: people write seeds down, and expect to see the same again."""

import pytest

import gridtui
from gridtui import catalog

WORLDS = ("windy-king", "maze", "four-by-three", "blocking-maze", "corners")

# The steps of 15 episodes from seed 7, in each of those worlds.
STEPS = {
    "sarsa": [2546, 620, 283, 4394, 155],
    "q-learning": [2583, 1440, 322, 4398, 173],
    "mc": [5688, 1176, 470, 1791, 417],
    "mc-softmax": [5738, 976, 403, 3989, 225],
    "reinforce": [5738, 374, 331, 3535, 240],
    "expected-sarsa": [2536, 132, 341, 4398, 146],
    "double-q": [3685, 288, 305, 4676, 182],
    "n-step-sarsa": [5058, 90, 191, 5263, 139],
    "sarsa-lambda": [3087, 78, 284, 464, 135],
    "q-lambda": [2748, 78, 166, 464, 122],
    "dyna-q": [1254, 164, 195, 506, 103],
    "dyna-q-plus": [1202, 158, 246, 462, 95],
    "prioritized-sweeping": [1009, 86, 153, 435, 97],
    "actor-critic": [1888, 454, 403, 3536, 170],
    "off-policy-mc": [5476, 290, 357, 3824, 223],
    "td": [5738, 966, 403, 3989, 225],
    "mc-prediction": [5738, 966, 403, 3989, 225],
    "n-step-td": [5738, 966, 403, 3989, 225],
    "td-lambda": [5738, 966, 403, 3989, 225],
}


@pytest.mark.parametrize("algo", catalog.LEARNERS)
def test_a_seeds_run_does_not_change(algo):
    runs = [gridtui.train(world, algo, seed=7, episodes=15, max_steps=400) for world in WORLDS]
    assert [run.total_steps[0] for run in runs] == STEPS[algo]
