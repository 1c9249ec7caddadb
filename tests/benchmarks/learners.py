"""Every learner on one core, beside an ordinary NumPy loop over Gymnasium's CliffWalking."""

import gymnasium
import numpy as np

from gridtui import catalog
from gridtui.engine import compiler
from gridtui.experiment import Job, run_job
from gridtui.worlds import load_world, parse_world
from tests.benchmarks.measure import report, timed
from tests.benchmarks.scale import maze
from tests.support.runs import run_of, setup_of

ONE_STEP = ("sarsa", "q-learning", "expected-sarsa", "double-q")
OTHERS_WITH_A_TARGET = (*catalog.PREDICTORS, "off-policy-mc", "actor-critic")
LEAST = dict.fromkeys(ONE_STEP, 400) | dict.fromkeys(OTHERS_WITH_A_TARGET, 300)


def ordinary_q_learning(episodes=2000):
    env, rng, steps = gymnasium.make("CliffWalking-v1"), np.random.default_rng(0), 0
    q = np.zeros((48, 4))
    for _ in range(episodes):
        (state, _), ended = env.reset(), False
        while not ended:
            if rng.random() < 0.1:
                action = rng.integers(4)
            else:
                action = rng.choice(np.flatnonzero(q[state] == q[state].max()))
            next_state, reward, ended, _, _ = env.step(action)
            q[state, action] += 0.5 * (reward + q[next_state].max() - q[state, action])
            state, steps = next_state, steps + 1
    return steps


def on_the_cliff(algo):
    """Whole jobs, with the set-up and the judging of each run."""
    runs = 400 if algo in LEAST else 40
    if algo in catalog.PREDICTORS:  # a random walk's episodes are 200 times as long
        runs = 4
    job = Job(setup_of(load_world("cliff"), algo), 0, runs, 500)
    seconds, results = timed(lambda: run_job(job, threads=1))
    return results.total_steps.sum() / seconds


def in_a_maze(world, algo, steps=2_000_000):
    run = run_of(world, algo)
    seconds, _ = timed(lambda: run.advance(steps, compiled=compiler.load(run.learner)))
    return run.position.step / seconds


def main():
    seconds, steps = timed(ordinary_q_learning)
    ordinary = steps / seconds
    report("the ordinary loop", ordinary / 1e3, "k steps/s")
    mazes = {side: parse_world(maze(side), "maze") for side in (20, 200)}
    for algo in catalog.LEARNERS:
        compiler.load(setup_of("cliff", algo).algorithm)
        least = LEAST.get(algo)
        report(f"{algo}, cliff, against that", on_the_cliff(algo) / ordinary, "×", least=least)
        for side, world in mazes.items():
            report(f"    {side}×{side} maze", in_a_maze(world, algo) / 1e6, "M steps/s")
