import math
from types import SimpleNamespace

import numpy as np
import pytest

from gridtui.experiment.ranking import Ranking
from gridtui.experiment.statistics import Tally, differ, estimate

# Student's t at 97.5%, from the tables, by degrees of freedom.
T = {1: 12.7062, 2: 4.3027}


def test_two_runs_are_enough_for_an_interval():
    assert estimate(np.array([1.0, 3.0])) == (2, pytest.approx(1), 2)
    assert estimate(np.array([1.0, 3.0])).margin == pytest.approx(T[1], abs=1e-4)
    assert math.isnan(estimate(np.array([1.0])).error)


def test_tiny_returns_keep_their_spread():
    assert estimate(np.array([1e-200, 3e-200])).error / 1e-200 == pytest.approx(1)


def test_runs_that_are_all_alike_do_not_differ():
    assert not differ(np.ones(3), np.ones(3))
    assert differ(np.ones(3), np.zeros(3))


def test_a_curves_band_is_over_the_runs_still_going():
    curves = np.array([[0.1, 0.1, 0.5, 0], [0.2, 0.3, 0, 0], [0.3, 0, 0, 0]])
    tally = Tally.of(curves, lengths=np.array([3, 2, 1]))
    assert tally.mean == pytest.approx([0.2, 0.2, 0.5])
    _, high = tally.band
    assert (high - tally.mean)[:2] == pytest.approx([T[2] * 0.1 / 3**0.5, T[1] * 0.1], abs=1e-4)
    assert Tally.of(curves[:2], np.array([3, 2])).band is not None
    assert Tally.of(curves[:1], np.array([3])).band is None


def results_of(returns, steps=(1, 1, 1), finished=(1, 1, 1), step_count=None, unfinished=False):
    task = SimpleNamespace(score="steps")
    return SimpleNamespace(
        job=SimpleNamespace(steps=step_count, setup=SimpleNamespace(task=task)),
        learning_return=np.array(returns, float),
        steps_per_episode=np.array(steps, float),
        episodes_finished=np.array(finished, float),
        has_unfinished=unfinished,
    )


def places(*everyone):
    ranking = Ranking(everyone)
    return [next(i for i, one in enumerate(ranking.order) if one is it) + 1 for it in everyone]


def test_return_ranks_first_then_steps_and_a_full_tie_keeps_the_order_given():
    slow, quick, rich = (
        results_of([1] * 3, [9] * 3),
        results_of([1] * 3),
        results_of([1 + 1e-10] * 3, [20] * 3),
    )
    assert places(slow, quick, rich, results_of([1] * 3)) == [4, 2, 1, 3]
    assert places(rich, quick, slow) == [1, 2, 3]


def test_with_a_step_count_most_episodes_rank_first():
    busy = results_of([-9] * 3, finished=[5] * 3, step_count=100)
    assert places(results_of([-1] * 3, step_count=100), busy) == [2, 1]


def test_only_neighbours_within_the_noise_are_called_close():
    returns = ([9, 9, 9], [1, 2, 4], [2, 3, 1])
    assert Ranking([results_of(one) for one in returns]).close_places == [2]


@pytest.mark.parametrize(("unfinished", "close_places"), [(False, [1]), (True, [])])
def test_a_wild_cost_per_finished_episode_is_compared_by_its_inverse(unfinished, close_places):
    # The gap is 990 ± 1,490; between the inverses it is 0.099 ± 0.0015.
    wild = results_of([-400, -1000, -1600], unfinished=unfinished)
    assert Ranking([results_of([-10] * 3), wild]).close_places == close_places
