"""The draws of chance follow the world's own table."""

from collections import Counter

import numpy as np
import pytest

from gridtui.engine.stepping import draw_start, take_step
from tests.support.runs import UP, drawn


def shares(draw):
    rng = np.random.default_rng(0)
    return {
        outcome: times / 6000 for outcome, times in Counter(draw(rng) for _ in range(6000)).items()
    }


def test_each_of_two_starts_is_as_likely():
    starts = drawn("SGS").stages[0].starts
    assert shares(lambda rng: draw_start(starts, rng)) == pytest.approx({0: 0.5, 2: 0.5}, abs=0.02)


def test_each_landing_comes_as_often_as_the_table_says():
    stage = drawn("... ... ... .S. ..G", "slip = 0.3\nwind = [0, 1, 0]\ngusty = true").stages[0]
    landings = shares(lambda rng: take_step(stage.dynamics, 10, UP, rng)[0])
    assert landings == pytest.approx(stage.next_states(10, UP), abs=0.02)
